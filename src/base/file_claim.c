/* A claim is a lock on one byte of the name's folder, so it needs no lock file and cannot outlive
 * its holder. A folder takes only shared locks: each claimant sets its own, then looks for another.
 */
#include "base/file.h"
#include "base/stats.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static bool try_lock(int folder, off_t place) {
    struct flock own = {.l_type = F_RDLCK, .l_start = place, .l_len = 1}, other = own;
    other.l_type = F_WRLCK;
    if (fcntl(folder, F_OFD_SETLK, &own) != 0 || fcntl(folder, F_OFD_GETLK, &other) != 0 ||
        other.l_type == F_UNLCK)
        return true;
    own.l_type = F_UNLCK;
    fcntl(folder, F_OFD_SETLK, &own);
    return false;
}

bool file_claim(const char *path, int *claim) {
    const int attempts = 4;
    const double longest_pause_us = 1000;
    char whole[PATH_SIZE], parent[PATH_SIZE];
    if (!realpath(path, whole))
        string_copy(whole, sizeof whole, path);
    while (string_ends_with(whole, "/"))
        whole[strlen(whole) - 1] = '\0';
    const char *name = path_name(whole);
    string_format(parent, sizeof parent, "%.*s.", (int)(name - whole), whole);
    *claim = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*claim < 0)
        return true;
    /* Two that come at the same moment both step back, and try again after a random pause. */
    uint64_t seed = random_hash((uint64_t)getpid());
    for (int attempt = 0; attempt < attempts; attempt++) {
        if (try_lock(*claim, (off_t)(crc32_z(0, (const Bytef *)name, strlen(name)) >> 1)))
            return true;
        usleep((useconds_t)(longest_pause_us * random_uniform(&seed)));
    }
    close(*claim);
    *claim = -1;
    return false;
}
