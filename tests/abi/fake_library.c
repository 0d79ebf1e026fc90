// A shared library that is not the Worldbit which the headers describe, in the way that the build selects.
#include <worldbit/base.h>

const char *wb_version(void) {
    return "0.0.0";
}

#if defined(OTHER_ABI)
uint32_t wb_abi_version(void) {
    return WB_ABI_VERSION + 1;
}
#elif defined(OLDER_RELEASE)
uint32_t wb_abi_version(void) {
    return WB_ABI_VERSION;
}
#endif
