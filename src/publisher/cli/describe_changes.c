#include "publisher/cli/describe_changes.h"

#include "base/units.h"
#include "publisher/cli/describe_components.h"
#include "term/chart.h"

#define TOP_FILES 5
#define MAX_NAMED 20 /* of the added files, and of the removed */

static const struct {
    const char *key, *label;
} kinds[] = {
    [FILE_ADDED] = {"added", N_("added")},
    [FILE_REMOVED] = {"removed", N_("removed")},
    [FILE_CHANGED] = {"changed", N_("changed")},
    [FILE_MOVED] = {"moved", N_("moved")},
};

static const char *component_of(const Comparison *comparison, const FileChange *change)
{
    return comparison_component_of(change->kind == FILE_REMOVED ? comparison->old : comparison->new,
                                   change->entry);
}

static void put_comparison(const Comparison *comparison, json_t *object)
{
    json_t *files = json_array();
    for (guint i = 0; i < comparison->files->len; i++) {
        const FileChange *change = &g_array_index(comparison->files, FileChange, i);
        const char *origin = change->kind == FILE_MOVED ? change->before->path : NULL;
        json_array_append_new(files, json_pack("{ss ss sI sI ss? ss?}", "path", change->entry->path,
                                               "change", kinds[change->kind].key, "size",
                                               (json_int_t)change->entry->size, "download",
                                               (json_int_t)change->download, "moved_from", origin,
                                               "component", component_of(comparison, change)));
    }
    json_object_update_new(object, json_pack("{ss ss ss sI sI so}", "from", comparison->from, "to",
                                             comparison->to, "route",
                                             comparison->is_patch ? "patch" : "chunks", "download",
                                             (json_int_t)comparison->download, "overhead",
                                             (json_int_t)comparison->overhead, "files", files));
}

static void say_counts(Call *call, const Comparison *comparison, const char *indent)
{
    guint counts[FILE_CHANGE_KINDS] = {0};
    for (guint i = 0; i < comparison->files->len; i++)
        counts[g_array_index(comparison->files, FileChange, i).kind]++;
    g_autofree char *line =
        g_strdup_printf(_("Files from %s to %s: %u changed, %u added, %u removed, %u moved."),
                        comparison->from, comparison->to, counts[FILE_CHANGED], counts[FILE_ADDED],
                        counts[FILE_REMOVED], counts[FILE_MOVED]);
    call_say(call, "%s%s", indent, line);
}

static Chart *start_chart(void)
{
    Chart *chart = chart_new();
    chart_add(chart, 0, (const char *[]){_("Download"), _("Size"), _("Change"), _("File"), NULL});
    return chart;
}

/* " (voice-ru)", " (base game → voice-ru)", or nothing for a file that stays in the base game. */
static char *component_remark(const Comparison *comparison, const FileChange *change)
{
    const char *now = component_of(comparison, change);
    const char *was =
        change->before ? comparison_component_of(comparison->old, change->before) : now;
    if (g_strcmp0(was, now) != 0)
        return g_strdup_printf(" (%s → %s)", was ? was : _("base game"),
                               now ? now : _("base game"));
    return now ? g_strdup_printf(" (%s)", now) : g_strdup("");
}

static void add_file(Chart *chart, const Comparison *comparison, const FileChange *change)
{
    g_autofree char *remark = component_remark(comparison, change);
    UnitsText download = units_size(change->download), size = units_size(change->entry->size);
    g_autofree char *name =
        change->kind == FILE_MOVED
            ? g_strconcat(change->before->path, " → ", change->entry->path, remark, NULL)
            : g_strconcat(change->entry->path, remark, NULL);
    chart_add(chart, change->download,
              (const char *[]){download.text, size.text, _(kinds[change->kind].label), name, NULL});
}

void describe_comparison(Call *call, const Comparison *comparison, json_t *object)
{
    put_comparison(comparison, object);
    say_counts(call, comparison, "");
    call_say(call,
             comparison->is_patch
                 ? _("Players download %s as a patch, with %s of overhead.")
                 : _("There is no patch, so players download %s as chunks, with %s of overhead."),
             units_size(comparison->download).text, units_size(comparison->overhead).text);
    describe_compared_components(call, comparison, object);
    if (!comparison->files->len)
        return;
    g_autoptr(Chart) chart = start_chart();
    for (guint i = 0; i < comparison->files->len; i++)
        add_file(chart, comparison, &g_array_index(comparison->files, FileChange, i));
    chart_say(chart, call, 2, 1);
}

void describe_changes(Call *call, const Comparison *comparison, json_t *object)
{
    json_object_set_new(object, "changes", json_null());
    if (!comparison)
        return;
    json_t *changes = field_put_object(object, "changes");
    put_comparison(comparison, changes);
    describe_compared_components(NULL, comparison, changes);
    say_counts(call, comparison, "  ");
    g_autoptr(Chart) chart = start_chart();
    guint named[FILE_CHANGE_KINDS] = {0}, hidden = 0;
    for (guint i = 0; i < comparison->files->len; i++) {
        const FileChange *change = &g_array_index(comparison->files, FileChange, i);
        gboolean comes_or_goes = change->kind == FILE_ADDED || change->kind == FILE_REMOVED;
        if (i < TOP_FILES || (comes_or_goes && named[change->kind]++ < MAX_NAMED))
            add_file(chart, comparison, change);
        else
            hidden++;
    }
    if (comparison->files->len)
        chart_say(chart, call, 4, 1);
    if (hidden)
        call_say(call,
                 P_("    and %u more file, which “outrider-publish compare” shows",
                    "    and %u more files, which “outrider-publish compare” shows", hidden),
                 hidden);
}
