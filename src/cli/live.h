/* The devices of this machine: finding one by name, opening it, and getting its profile. */
#ifndef PERFMODEL_CLI_LIVE_H
#define PERFMODEL_CLI_LIVE_H

#include "base/file.h"
#include "base/seal.h"
#include "device/device.h"

/* Whether the name can only mean a live device: NULL, an index, gpu, cpu, host or host-mt. */
bool live_is_keyword(const char *name);
/* `name` is one of those, or a unique part of a device's name. */
Status live_find(const char *name, DeviceInfo *info, Error *error);
/* Changes to the same card under CUDA, if there is one: NVIDIA's libraries run only there. */
void live_prefer_cuda(DeviceInfo *info);

/* While a device is open it shows progress, and Ctrl-C stops its measurements in good order. */
Status live_open(const DeviceInfo *info, Device *device, Error *error);
void live_close(Device *device);

/* Where in `folder` its saved profile is, if it has one: under its name, or else its plain name. */
void live_profile_path(const DeviceInfo *info, const char *folder, char path[PATH_SIZE]);

Completeness live_profile_completeness(const Profile *profile);
/* Saves it as `path`, which is in the folder of saved profiles. */
Status live_store_profile(const char *path, const Profile *profile, Error *error);

/* These fill an empty profile, which is the caller's to free whatever the status. */

/* Probes, and says what failed or was noisy. */
Status live_probe(const DeviceInfo *info, Profile *profile, Error *error);
/* The saved profile; if there is none that can predict, probes and saves, with a line saying so. */
Status live_profile(const DeviceInfo *info, Profile *profile, Error *error);

/* These add NVIDIA's libraries to a CUDA device's profile. */

Status live_probe_libraries(const DeviceInfo *info, Profile *profile, Error *error);
/* Only if it lacks them and they are installed; the profile is then saved again. */
Status live_need_libraries(const DeviceInfo *info, Profile *profile, Error *error);

#endif
