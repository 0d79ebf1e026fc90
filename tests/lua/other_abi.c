// Loaded ahead of the library, this makes it claim the next ABI version.
#include <worldbit/base.h>

uint32_t wb_abi_version(void) {
    return WB_ABI_VERSION + 1;
}
