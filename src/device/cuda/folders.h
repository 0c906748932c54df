/* Where a toolkit, conda and pip put CUDA's libraries. */
#ifndef PERFMODEL_DEVICE_CUDA_FOLDERS_H
#define PERFMODEL_DEVICE_CUDA_FOLDERS_H

#include <glob.h>

/* The environment variable in which `trace` notes the CUPTI that its program used, for its own
 * probes afterwards: the program's environment may have the only CUDA there is. */
#define TRACED_CUPTI_VARIABLE "PERFMODEL_TRACED_CUPTI"

/* These add the folders that exist to a list, which starts as {0} and is freed by globfree. */

/* Those of the installation that a library's file belongs to. */
void cuda_folders_beside(const char *file, glob_t *folders);
/* Those of this program's installation, of the environment, and of the system's toolkits. */
void cuda_folders_installed(glob_t *folders);

/* Adds to such a list what a pattern of glob(3), braces included, matches within a folder. */
void folder_match(const char *folder, const char *pattern, glob_t *matches);

#endif
