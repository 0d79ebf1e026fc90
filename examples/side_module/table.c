// Loads the side module that its argument names, lists what that offers, and calls it.
#include <worldbit/worldbit.h>

#include <stdio.h>
#include <stdlib.h>

static void must(wb_status status) {
    if (status == WB_OK) return;
    fprintf(stderr, "%s\n", wb_last_error());
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    wb_app app;
    must(wb_app_create(NULL, &app));
    must(wb_plugin_load(app, argc > 1 ? argv[1] : "dice"));

    wb_type dice = wb_type_find(wb_app_world(app), "Dice");
    const wb_resource_desc *offer = wb_app_resource_describe(app, dice);
    must(offer ? WB_OK : wb_last_status());
    printf("%s: %s\n", offer->methods->name, offer->methods->doc);

    uint32_t count = 3;
    int32_t sides = 1;
    int64_t total = 0;
    wb_argument args[] = {WB_ARGUMENT(WB_U32, &count), WB_ARGUMENT(WB_I32, &sides), WB_BUFFER(WB_I32, NULL, 0),
                          WB_ARGUMENT(WB_I64, &total)};
    must(wb_method_call(app, dice, "roll", args, WB_COUNT(args)));
    printf("%d one-sided dice show %d\n", (int)args[2].count, (int)total);

    must(wb_app_destroy(app));
    return 0;
}

// Output:
// roll: Rolls some dice.
// 3 one-sided dice show 3
