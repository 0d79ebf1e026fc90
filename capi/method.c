// The boundary of method.h.
#include "app/method.h"

#include "app/app.h"

wb_status wb_method_call(wb_app app, wb_type resource, const char *name, wb_argument *args, uint32_t count) {
    WBI_REQUIRE(name);
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_method_call(self, resource, name, args, count)) : wbi_error_status();
}
