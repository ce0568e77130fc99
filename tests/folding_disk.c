/* A stand-in for a disk that ignores letter case and keeps it, as APFS and NTFS do. Loaded with LD_PRELOAD, it
   serves both Python and git. Under $FOLDING_DISK, a name leads to the entry that differs from it only in case, and
   a rename gives the entry the case that is asked for. It folds ASCII letters, and the two Unicode forms of "é". */
#define _GNU_SOURCE
#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define FOUND(path) find(path, (char[PATH_MAX]){0})
#define WRAP(type, name, parameters, ...) \
    type name parameters { return REAL(name)(__VA_ARGS__); }

static int letter(const char **text) {
    int length = !strncmp(*text, "\xc3\xa9", 2) ? 2 : !strncmp(*text, "e\xcc\x81", 3) ? 3 : 1;
    *text += length;
    return length > 1 ? 256 : tolower((unsigned char)(*text)[-1]);
}

static int same(const char *one, const char *other) {
    while (*one && *other)
        if (letter(&one) != letter(&other)) return 0;
    return !*one && !*other;
}

static const char *find(const char *path, char *found) {
    const char *disk = getenv("FOLDING_DISK");
    char whole[2 * PATH_MAX] = "", *rest = whole, *name;
    struct stat64 facts;
    int before = errno;
    if (!disk || !*path || !REAL(lstat64)(path, &facts)) return path;
    if (*path != '/' && getcwd(whole, PATH_MAX)) strcat(whole, "/");
    if (strncmp(strcat(whole, path), disk, strlen(disk))) return errno = before, path;
    while ((name = strsep(&rest, "/"))) {
        DIR *folder = *name ? REAL(opendir)(found) : NULL;
        struct dirent *entry = NULL;
        while (folder && (entry = readdir(folder)) && !same(entry->d_name, name)) continue;
        strcat(strcat(found, entry ? entry->d_name : name), rest ? "/" : "");
        if (folder) closedir(folder);
    }
    return errno = before, found;
}

WRAP(int, stat64, (const char *path, struct stat64 *facts), FOUND(path), facts)
WRAP(int, lstat64, (const char *path, struct stat64 *facts), FOUND(path), facts)
/* Programs that were built for glibc before 2.33 call these two instead. */
WRAP(int, __xstat64, (int version, const char *path, struct stat64 *facts), version, FOUND(path), facts)
WRAP(int, __lxstat64, (int version, const char *path, struct stat64 *facts), version, FOUND(path), facts)
WRAP(int, access, (const char *path, int mode), FOUND(path), mode)
WRAP(int, chmod, (const char *path, mode_t mode), FOUND(path), mode)
WRAP(int, mkdir, (const char *path, mode_t mode), FOUND(path), mode)
WRAP(int, rmdir, (const char *path), FOUND(path))
WRAP(int, unlink, (const char *path), FOUND(path))
WRAP(int, __open64_2, (const char *path, int flags), FOUND(path), flags)
WRAP(DIR *, opendir, (const char *path), FOUND(path))
WRAP(FILE *, fopen64, (const char *path, const char *mode), FOUND(path), mode)
WRAP(ssize_t, readlink, (const char *path, char *target, size_t size), FOUND(path), target, size)
WRAP(int, link, (const char *from, const char *to), FOUND(from), FOUND(to))
WRAP(int, linkat, (int a, const char *from, int b, const char *to, int flags), a, FOUND(from), b, FOUND(to), flags)

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    return REAL(open64)(FOUND(path), flags, mode);
}

int rename(const char *from, const char *to) {
    const char *found = FOUND(to), *slash = strrchr(found, '/'), *last = strrchr(to, '/');
    char asked[2 * PATH_MAX];
    sprintf(asked, "%.*s%s", slash ? (int)(slash + 1 - found) : 0, found, last ? last + 1 : to);
    return REAL(rename)(FOUND(from), found) ? -1 : REAL(rename)(found, asked);
}

/* Only Linux has this call. */
int renameat2(int a, const char *from, int b, const char *to, unsigned flags) { return errno = ENOSYS, -1; }
