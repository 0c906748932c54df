#include "capture/cuda/sections.h"

#include "base/text.h"

#include <elf.h>
#include <string.h>

static bool read_section(const char *image, size_t size, const Elf64_Ehdr *file, size_t index,
                         Elf64_Shdr *section) {
    if (file->e_shoff > size || index >= (size - file->e_shoff) / sizeof *section)
        return false;
    memcpy(section, image + file->e_shoff + index * sizeof *section, sizeof *section);
    return section->sh_offset <= size && section->sh_size <= size - section->sh_offset;
}

bool sections_next(const char *image, size_t size, const char *prefix, CubinSection *found) {
    Elf64_Ehdr file;
    Elf64_Shdr names, section;
    if (size < sizeof file)
        return false;
    memcpy(&file, image, sizeof file);
    if (memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 || file.e_ident[EI_CLASS] != ELFCLASS64 ||
        !read_section(image, size, &file, file.e_shstrndx, &names))
        return false;
    for (size_t i = found->next; i < file.e_shnum; i++) {
        if (!read_section(image, size, &file, i, &section) || section.sh_name >= names.sh_size)
            continue;
        const char *name = image + names.sh_offset + section.sh_name;
        if (memchr(name, '\0', names.sh_size - section.sh_name) &&
            string_starts_with(name, prefix)) {
            *found = (CubinSection){name + strlen(prefix), image + section.sh_offset,
                                    section.sh_size, i + 1};
            return true;
        }
    }
    return false;
}
