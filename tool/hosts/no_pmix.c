/* The launcher of a build without PMIx, which can only refuse. */
#include "hosts/launcher.h"

static _Noreturn void refuse(void)
{
    cts_die("a launcher started this uct-cts, but it was built without PMIx; "
            "install PMIx's headers and configure with -Dpmix=enabled");
}

void cts_launcher_open(unsigned *rank, unsigned *size)
{
    *rank = *size = 0;
    refuse();
}

void cts_launcher_publish(const char *text)
{
    refuse();
}

char *cts_launcher_read(unsigned rank)
{
    refuse();
}

void cts_launcher_close(void)
{
    refuse();
}
