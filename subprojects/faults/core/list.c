/* Prints the layers of the library, for scripts. */
#include "core/core.h"

int main(void)
{
    uct_faults_print(stdout);
    return 0;
}
