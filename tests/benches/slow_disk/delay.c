/* Preloaded, this makes each write and each sync of a file under a folder called "slow-disk" take 100 ms more. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

static void delay(int file) {
    char link[32], path[4096] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) > 0 && strstr(path, "/slow-disk/")) usleep(100000);
}

#define DELAYED(result, name, parameters, arguments)                       \
    result name parameters {                                               \
        delay(file);                                                       \
        return ((result(*) parameters)dlsym(RTLD_NEXT, #name)) arguments;  \
    }

DELAYED(ssize_t, write, (int file, const void *bytes, size_t count), (file, bytes, count))
DELAYED(ssize_t, writev, (int file, const struct iovec *parts, int count), (file, parts, count))
DELAYED(int, fsync, (int file), (file))
DELAYED(int, fdatasync, (int file), (file))
