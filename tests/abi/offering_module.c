// A side module whose descriptor is whatever the program that links it last offered.
#include <worldbit/plugin.h>

WB_MODULE_EXPORT void offer_module(const wb_module_desc *desc);
WB_MODULE_EXPORT const wb_module_desc *worldbit_module(void);

static const wb_module_desc *offered;

void offer_module(const wb_module_desc *desc) {
    offered = desc;
}

const wb_module_desc *worldbit_module(void) {
    return offered;
}
