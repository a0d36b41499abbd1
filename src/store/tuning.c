/* A subject's file is text that ends with its own digest. It is renamed into place and never
 * changed, so readers need no lock. */
#include "store/tuning.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "store/file.h"
#include "store/folder.h"

#define TUNING_FOLDER "tuning"
#define SEAL_LABEL "end "

enum {
    VERSION = 1,
    FACT_BYTES = 200,
    HEADER_BYTES = 1024,
    NUMBER_BYTES = sizeof " -9223372036854775808",
    ENTRY_BYTES = SHOAL_TUNING_NAME_BYTES + sizeof " =" + SHOAL_TUNING_NUMBERS * NUMBER_BYTES,
    SEAL_BYTES = sizeof SEAL_LABEL + 2 * SHOAL_DIGEST_BYTES, /* with its line's end */
    FILE_BYTES = HEADER_BYTES + SHOAL_TUNING_ENTRIES * ENTRY_BYTES + SEAL_BYTES + 1,
    LOCK_TRIES = 1000,
    LOCK_PAUSE_NANOSECONDS = 1000000
};

static atomic_uint_fast64_t generation = 1;

uint64_t shoal_tuning_generation(void)
{
    return atomic_load_explicit(&generation, memory_order_acquire);
}

static size_t find_entry(const shoal_tuning *tuning, const char *name)
{
    size_t index = 0;
    while (index < tuning->count && strcmp(tuning->entries[index].name, name) != 0)
        index++;
    return index;
}

int64_t shoal_tuning_get(const shoal_tuning *tuning, const char *name, int64_t fallback)
{
    size_t index = find_entry(tuning, name);
    return index < tuning->count ? tuning->entries[index].numbers[0] : fallback;
}

static bool is_control(char letter)
{
    return (unsigned char)letter < ' ';
}

bool shoal_is_tuning_name(const char *name)
{
    size_t length = 0;
    while (!is_control(name[length]) && name[length] != '=')
        length++;
    return name[length] == '\0' && length > 0 && length < SHOAL_TUNING_NAME_BYTES;
}

bool shoal_tuning_set(shoal_tuning *tuning, const char *name, const int64_t *numbers, size_t count)
{
    if (!shoal_is_tuning_name(name) || count == 0 || count > SHOAL_TUNING_NUMBERS)
        return false;
    shoal_tuning_entry entry = {.count = count};
    memcpy(entry.name, name, strlen(name) + 1);
    memcpy(entry.numbers, numbers, count * sizeof *numbers);
    size_t dropped = find_entry(tuning, name) % SHOAL_TUNING_ENTRIES;
    if (dropped < tuning->count) {
        tuning->count--;
        memmove(&tuning->entries[dropped], &tuning->entries[dropped + 1],
                (tuning->count - dropped) * sizeof entry);
    }
    tuning->entries[tuning->count++] = entry;
    return true;
}

static shoal_digest_text digest_of(const char *text, size_t length)
{
    shoal_hash hash;
    shoal_hash_begin(&hash);
    shoal_hash_bytes(&hash, text, length);
    shoal_digest digest = shoal_hash_digest(&hash);
    return shoal_spell_digest(&digest);
}

static char *append_fact(char *end, const char *label, const char *fact)
{
    end = stpcpy(end, label);
    for (size_t i = 0; i < FACT_BYTES && fact[i]; i++)
        *end++ = (char)(is_control(fact[i]) ? ' ' : fact[i]);
    return stpcpy(end, "\n");
}

/* The lines that say what the file is for. Their digest names it. */
static size_t write_header(const shoal_tuning_subject *subject, char text[HEADER_BYTES])
{
    char *end = text + snprintf(text, HEADER_BYTES, "shoal-tuning %d\n", VERSION);
    end = append_fact(end, "device ", subject->device->name);
    end = append_fact(end, "driver ", subject->device->driver);
    end += snprintf(end, FACT_BYTES, "cores %" PRIu32 "\n", subject->device->cores);
    end = append_fact(end, "subject ", subject->name);
    shoal_digest_text code = shoal_spell_digest(&subject->code);
    return (size_t)(append_fact(end, "code ", code.text) - text);
}

static void write_seal(const char *text, size_t length, char seal[SEAL_BYTES + 1])
{
    shoal_digest_text digest = digest_of(text, length);
    (void)snprintf(seal, SEAL_BYTES + 1, SEAL_LABEL "%s\n", digest.text);
}

/* "NAME = NUMBER NUMBER..." */
static bool parse_entry(char *line, shoal_tuning *tuning)
{
    char *rest = strstr(line, " =");
    if (!rest)
        return false;
    *rest = '\0';
    rest += strlen(" =");
    int64_t numbers[SHOAL_TUNING_NUMBERS];
    size_t count = 0;
    for (char *end = rest; *rest == ' ' && count < SHOAL_TUNING_NUMBERS; rest = end) {
        errno = 0;
        numbers[count++] = strtoll(rest, &end, 10);
        if (errno != 0 || end == rest)
            return false;
    }
    return *rest == '\0' && shoal_tuning_set(tuning, line, numbers, count);
}

static bool parse_file(char *text, size_t size, const char *header, shoal_tuning *tuning)
{
    size_t start = strlen(header);
    if (size < start + SEAL_BYTES || memcmp(text, header, start) != 0)
        return false;
    char *end = text + size - SEAL_BYTES;
    char seal[SEAL_BYTES + 1];
    write_seal(text, size - SEAL_BYTES, seal);
    if (memcmp(end, seal, SEAL_BYTES) != 0)
        return false;
    for (char *line = text + start, *line_end; line < end; line = line_end + 1) {
        line_end = memchr(line, '\n', (size_t)(end - line));
        if (!line_end)
            return false;
        *line_end = '\0';
        if (!parse_entry(line, tuning))
            return false;
    }
    return true;
}

static bool name_file(const char *folder, const char *header, char path[PATH_MAX])
{
    shoal_digest_text name = digest_of(header, strlen(header));
    return shoal_join_path(path, folder, name.text);
}

/* False if the process is too short of something to tell what the file holds. */
static bool read_file(const char *path, const char *header, shoal_tuning *tuning)
{
    size_t size = 0;
    char *text = shoal_read_own_file(path, FILE_BYTES, &size);
    tuning->count = 0;
    if (!text)
        return errno != ENOMEM && errno != EMFILE && errno != ENFILE;
    if (!parse_file(text, size, header, tuning))
        tuning->count = 0;
    free(text);
    return true;
}

void shoal_tuning_read(const shoal_tuning_subject *subject, shoal_tuning *tuning)
{
    char header[HEADER_BYTES];
    char folder[PATH_MAX];
    char path[PATH_MAX];
    write_header(subject, header);
    tuning->count = 0;
    const char *wanted = secure_getenv("SHOAL_TUNED");
    if (wanted && strcmp(wanted, "0") == 0)
        return;
    if (shoal_find_store_folder(TUNING_FOLDER, folder) && name_file(folder, header, path))
        (void)read_file(path, header, tuning);
}

static size_t write_entries(const shoal_tuning *tuning, char *text)
{
    char *end = text;
    for (size_t i = 0; i < tuning->count; i++) {
        const shoal_tuning_entry *entry = &tuning->entries[i];
        end = stpcpy(stpcpy(end, entry->name), " =");
        for (size_t j = 0; j < entry->count; j++)
            end += snprintf(end, NUMBER_BYTES, " %" PRId64, entry->numbers[j]);
        *end++ = '\n';
    }
    return (size_t)(end - text);
}

/* Keeps writers from dropping each other's entries. After a second a writer goes ahead without it,
 * since the holder may have been stopped. Returns a file to close, or -1. */
static int lock_folder(const char *folder)
{
    int file = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int tries = 0; file >= 0 && tries < LOCK_TRIES; tries++) {
        if (flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        (void)nanosleep(&(struct timespec){.tv_nsec = LOCK_PAUSE_NANOSECONDS}, NULL);
    }
    return file;
}

typedef struct draft {
    shoal_tuning tuning;
    char text[FILE_BYTES];
} draft;

static bool merge(const char *folder, const shoal_tuning_subject *subject,
                  const shoal_tuning *changes, draft *merged)
{
    char path[PATH_MAX];
    size_t length = write_header(subject, merged->text);
    if (!name_file(folder, merged->text, path) || !read_file(path, merged->text, &merged->tuning))
        return false;
    for (size_t i = 0; i < changes->count; i++) {
        const shoal_tuning_entry *entry = &changes->entries[i];
        shoal_tuning_set(&merged->tuning, entry->name, entry->numbers, entry->count);
    }
    length += write_entries(&merged->tuning, merged->text + length);
    char seal[SEAL_BYTES + 1];
    write_seal(merged->text, length, seal);
    return shoal_replace_file(folder, path, merged->text, length, seal, SEAL_BYTES);
}

bool shoal_tuning_save(const shoal_tuning_subject *subject, const shoal_tuning *changes)
{
    char folder[PATH_MAX];
    draft *merged = shoal_store_folder(TUNING_FOLDER, folder) ? malloc(sizeof *merged) : NULL;
    if (!merged)
        return false;
    int lock = lock_folder(folder);
    bool is_saved = merge(folder, subject, changes, merged);
    if (lock >= 0) {
        (void)flock(lock, LOCK_UN); /* closing alone leaves it to a child forked meanwhile */
        (void)close(lock);
    }
    free(merged);
    atomic_fetch_add_explicit(&generation, 1, memory_order_release);
    return is_saved;
}
