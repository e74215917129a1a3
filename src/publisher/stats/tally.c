#include "publisher/stats/tally.h"

#include "base/buffer.h"

#include <string.h>

#define MAX_PLATFORMS 16 /* of one version */

typedef struct {
    char channel[NAME_MAX_BYTES + 1], version[NAME_MAX_BYTES + 1], platform[NAME_MAX_BYTES + 1];
    gint64 day;
    guint64 events[USAGE_OUTCOME_COUNT];
} TallyRow;

struct UsageTally {
    GTree *rows; /* not a hash table, in which chosen names could be made to collide */
    guint64 dropped;
};

static int compare_rows(gconstpointer first, gconstpointer second, gpointer unused)
{
    const TallyRow *a = first, *b = second;
    int order = strcmp(a->channel, b->channel);
    order = order ? order : strcmp(a->version, b->version);
    order = order ? order : COMPARE(a->day, b->day);
    return order ? order : strcmp(a->platform, b->platform);
}

UsageTally *tally_new(void)
{
    UsageTally *tally = g_new0(UsageTally, 1);
    tally->rows = g_tree_new_full(compare_rows, NULL, g_free, NULL);
    return tally;
}

void tally_free(UsageTally *tally)
{
    if (!tally)
        return;
    g_tree_unref(tally->rows);
    g_free(tally);
}

static guint64 row_events(const TallyRow *row)
{
    guint64 sum = 0;
    for (UsageOutcome outcome = 0; outcome < USAGE_OUTCOME_COUNT; outcome++)
        sum += row->events[outcome];
    return sum;
}

static int rarest_row_first(gconstpointer a, gconstpointer b)
{
    return COMPARE(row_events(*(TallyRow *const *)a), row_events(*(TallyRow *const *)b));
}

static void drop_rarer_half(UsageTally *tally)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(tally->rows); node; node = g_tree_node_next(node))
        g_ptr_array_add(rows, g_tree_node_key(node));
    g_ptr_array_sort(rows, rarest_row_first);
    for (guint i = 0; i < rows->len / 2; i++) {
        tally->dropped += row_events(rows->pdata[i]);
        g_tree_remove(tally->rows, rows->pdata[i]);
    }
}

void tally_add(UsageTally *tally, const UsageReport *report, gint64 unix_time)
{
    TallyRow key = {.day = unix_time / TALLY_DAY_SECONDS};
    g_strlcpy(key.platform, report->platform, sizeof key.platform);
    for (guint i = 0; i < report->count; i++) {
        const UsageEvent *event = &report->events[i];
        g_strlcpy(key.channel, event->channel, sizeof key.channel);
        g_strlcpy(key.version, event->version, sizeof key.version);
        TallyRow *row = g_tree_lookup(tally->rows, &key);
        if (!row) {
            if (g_tree_nnodes(tally->rows) >= TALLY_MAX_ROWS)
                drop_rarer_half(tally);
            row = g_memdup2(&key, sizeof key);
            g_tree_insert(tally->rows, row, row);
        }
        row->events[event->outcome]++;
    }
}

/* A version while it is being summed. */
typedef struct {
    VersionCounts shown;
    guint64 events;
    char *sort_key;
} VersionSum;

static VersionSum *version_sum_new(const TallyRow *row)
{
    VersionSum *sum = g_new0(VersionSum, 1);
    sum->shown.channel = g_strdup(row->channel);
    sum->shown.version = g_strdup(row->version);
    sum->shown.days = g_array_new(FALSE, TRUE, sizeof(DayCounts));
    sum->shown.platforms = g_array_new(FALSE, TRUE, sizeof(PlatformCounts));
    sum->sort_key = g_utf8_collate_key_for_filename(row->version, -1); /* 1.9 before 1.10 */
    return sum;
}

static void version_sum_free(gpointer data)
{
    VersionSum *sum = data;
    g_free(sum->shown.channel);
    g_free(sum->shown.version);
    g_array_unref(sum->shown.days);
    g_array_unref(sum->shown.platforms);
    g_free(sum->sort_key);
    g_free(sum);
}

/* Adds all but the installs, which do not add up over days. */
static void add_events(Counts *counts, const TallyRow *row)
{
    counts->reached += row->events[USAGE_ACTIVE];
    counts->failed_updates += row->events[USAGE_FAILED];
    counts->crashes += row->events[USAGE_CRASHED];
}

/* NULL when the version has too many. */
static Counts *platform_counts(GArray *platforms, const char *name)
{
    guint at = 0;
    while (at < platforms->len &&
           strcmp(g_array_index(platforms, PlatformCounts, at).platform, name) < 0)
        at++;
    if (at == platforms->len ||
        !g_str_equal(g_array_index(platforms, PlatformCounts, at).platform, name)) {
        if (platforms->len == MAX_PLATFORMS)
            return NULL;
        PlatformCounts added = {0};
        g_strlcpy(added.platform, name, sizeof added.platform);
        g_array_insert_val(platforms, at, added);
    }
    return &g_array_index(platforms, PlatformCounts, at).counts;
}

/* The rows come in the order of their days. */
static void add_row(VersionSum *sum, const TallyRow *row)
{
    VersionCounts *version = &sum->shown;
    GArray *days = version->days;
    DayCounts fresh = {row->day * TALLY_DAY_SECONDS};
    if (days->len == 0 || g_array_index(days, DayCounts, days->len - 1).start != fresh.start)
        g_array_append_val(days, fresh);
    /* A log that begins in the middle of a day has installs leave that it never saw. */
    guint64 active = row->events[USAGE_ACTIVE];
    guint64 installs = active - MIN(row->events[USAGE_LEFT], active);

    Counts *day = &g_array_index(days, DayCounts, days->len - 1).counts;
    add_events(day, row);
    day->installs += installs;
    add_events(&version->counts, row);
    version->counts.installs = MAX(version->counts.installs, day->installs);
    Counts *platform = platform_counts(version->platforms, row->platform);
    if (platform) {
        add_events(platform, row);
        platform->installs = MAX(platform->installs, installs);
    }
    sum->events += row_events(row);
}

static int commonest_version_first(gconstpointer a, gconstpointer b)
{
    return COMPARE((*(VersionSum *const *)b)->events, (*(VersionSum *const *)a)->events);
}

static int highest_version_first(gconstpointer first, gconstpointer second)
{
    const VersionSum *a = *(VersionSum *const *)first, *b = *(VersionSum *const *)second;
    int order = strcmp(a->shown.channel, b->shown.channel);
    return order ? order : strcmp(b->sort_key, a->sort_key);
}

GPtrArray *tally_versions(const UsageTally *tally, guint64 *dropped)
{
    GPtrArray *versions = g_ptr_array_new_with_free_func(version_sum_free);
    VersionSum *sum = NULL;
    for (GTreeNode *node = g_tree_node_first(tally->rows); node; node = g_tree_node_next(node)) {
        const TallyRow *row = g_tree_node_key(node);
        if (!sum || !g_str_equal(sum->shown.channel, row->channel) ||
            !g_str_equal(sum->shown.version, row->version))
            g_ptr_array_add(versions, sum = version_sum_new(row));
        add_row(sum, row);
    }
    *dropped = tally->dropped;
    g_ptr_array_sort(versions, commonest_version_first);
    while (versions->len > TALLY_MAX_VERSIONS) {
        *dropped += ((VersionSum *)versions->pdata[versions->len - 1])->events;
        g_ptr_array_remove_index(versions, versions->len - 1);
    }
    g_ptr_array_sort(versions, highest_version_first);
    return versions;
}
