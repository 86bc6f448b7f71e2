#include "results/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void cts_require_written(bool success, const char *path)
{
    if (!success) {
        cts_die("cannot write %s: %m", path);
    }
}

void cts_folder_make(const char *folder)
{
    char *path = cts_format("%s/", folder);

    for (char *slash = path + 1; (slash = strchr(slash, '/')) != NULL;
         ++slash) {
        *slash = '\0';
        cts_require_written((mkdir(path, 0777) == 0) || (errno == EEXIST),
                            folder);
        *slash = '/';
    }
    cts_require_written(access(path, W_OK) == 0, folder);
    free(path);
}

bool cts_folder_has(const char *folder, const char *name)
{
    char *path   = cts_format("%s/%s", folder, name);
    bool present = access(path, F_OK) == 0;

    free(path);
    return present;
}

bool cts_is_same_file(const char *one, const char *other)
{
    struct stat first, second;

    return (stat(one, &first) == 0) && (stat(other, &second) == 0) &&
           (first.st_dev == second.st_dev) && (first.st_ino == second.st_ino);
}

void cts_folder_remove(const char *folder, const char *name)
{
    char *path = cts_format("%s/%s", folder, name);

    cts_require_written((unlink(path) == 0) || (errno == ENOENT), path);
    free(path);
}

void cts_folder_clear(const char *folder)
{
    static const char *const names[] = {CTS_QUALIFICATION_FILE,
                                        CTS_RESULTS_FILE, CTS_FAILURES_FILE,
                                        CTS_JUNIT_FILE, CTS_HTML_FILE};
    char *path = cts_format("%s/" CTS_LOGS_FOLDER, folder);
    DIR *logs  = opendir(path);

    for (size_t i = 0; i < CTS_COUNT(names); ++i) {
        cts_folder_remove(folder, names[i]);
    }
    if (logs != NULL) {
        for (struct dirent *entry; (entry = readdir(logs)) != NULL;) {
            if (cts_matches("*+*+*+*.log", entry->d_name)) {
                cts_folder_remove(path, entry->d_name);
            }
        }
        closedir(logs);
    }
    free(path);
}

FILE *cts_folder_begin(const char *folder, const char *name)
{
    char *temporary = cts_format("%s/%s.new", folder, name);
    FILE *file      = fopen(temporary, "we");

    cts_require_written(file != NULL, temporary);
    free(temporary);
    return file;
}

void cts_folder_commit(const char *folder, const char *name, FILE *file)
{
    char *path      = cts_format("%s/%s", folder, name);
    char *temporary = cts_format("%s.new", path);

    if ((fflush(file) != 0) || ferror(file) || (fsync(fileno(file)) != 0) ||
        (fclose(file) != 0) || (rename(temporary, path) != 0)) {
        int cause = errno;

        unlink(temporary);
        cts_die("cannot write %s: %s", path, strerror(cause));
    }
    free(temporary);
    free(path);
}

void cts_folder_write_json(const char *folder, const char *name,
                           const json_t *value)
{
    FILE *file = cts_folder_begin(folder, name);

    json_dumpf(value, file, CTS_JSON_FLAGS | JSON_INDENT(1));
    fputc('\n', file);
    cts_folder_commit(folder, name, file);
}
