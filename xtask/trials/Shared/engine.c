/* Loads the game that its argument names, as an engine does, and prints what it gives. */

#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **arguments) {
    void *game = count == 2 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    int (*play)(void) = game ? (int (*)(void))dlsym(game, "play") : NULL;
    if (!play) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    printf("%d entities\n", play());
    return 0;
}
