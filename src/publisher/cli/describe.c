#include "publisher/cli/describe.h"

#include "base/units.h"
#include "publisher/cli/common.h"
#include "publisher/cli/describe_audience.h"
#include "publisher/cli/describe_changes.h"
#include "publisher/cli/describe_components.h"
#include "publisher/ops/publish.h"

void put_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_null());
    field_put_text(object, key, text);
}

void put_number(json_t *object, const char *key, guint64 number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

void put_flag(json_t *object, const char *key, gboolean flag)
{
    json_object_set_new(object, key, json_boolean(flag));
}

void put_time(json_t *object, const char *key, gint64 unix_time)
{
    put_text(object, key, unix_time ? units_iso(unix_time).text : NULL);
}

static void describe_next(Call *call, const NextRelease *next, gint64 now, json_t *object)
{
    const char *version = next->release.version;
    gboolean is_locked = next_release_is_locked(next);
    if (next->start > now || is_locked)
        call_say(call,
                 call_has(call, "dry-run")
                     ? _("  %s would be scheduled for %s (%s), for %u%% of players.")
                     : _("  %s is scheduled for %s (%s), for %u%% of players."),
                 version, units_moment(next->start).text, units_iso(next->start).text,
                 next->percent);
    else
        call_say(call,
                 call_has(call, "dry-run") ? _("  %s would be rolling out to %u%% of players.")
                                           : _("  %s is rolling out to %u%% of players."),
                 version, next->percent);
    if (is_locked)
        call_say(call, _("  It is encrypted: players get it only after “outrider-publish unlock” "
                         "has run."));
    if (next->mandatory)
        call_say(call, call_has(call, "dry-run")
                           ? _("  It would be mandatory for those who get it.")
                           : _("  It is mandatory for those who get it."));
    put_text(object, "version", version);
    DigestHex manifest = digest_hex(&next->release.manifest);
    put_text(object, "manifest", is_locked ? NULL : manifest.text);
    put_flag(object, "locked", is_locked);
    put_number(object, "percent", next->percent);
    put_time(object, "start", next->start);
    put_flag(object, "mandatory", next->mandatory);
}

void describe_head(Call *call, const ChannelHead *head, gint64 now, json_t *object)
{
    const ChannelFile *file = head->file;
    gboolean mandatory = file->lowest_supported == file->current.serial;
    call_say(call, head->store->code ? _("Private channel %s, %s:") : _("Channel %s, %s:"),
             head->channel, head->platform);
    if (call_has(call, "dry-run"))
        call_say(call,
                 mandatory ? _("  %s would be live and mandatory.") : _("  %s would be live."),
                 file->current.version);
    else
        call_say(call,
                 mandatory ? _("  %s is live and mandatory, since %s.")
                           : _("  %s is live, since %s."),
                 file->current.version, units_moment(file->current.date).text);
    put_text(object, "channel", head->channel);
    put_text(object, "platform", head->platform);
    put_flag(object, "private", head->store->code != NULL);
    put_text(object, "version", file->current.version);
    put_text(object, "manifest", digest_hex(&file->current.manifest).text);
    put_flag(object, "mandatory", mandatory);
    put_number(object, "sequence", file->sequence);
    put_time(object, "expires", file->expires);
    json_object_set_new(object, "next", json_null());
    if (file->next)
        describe_next(call, file->next, now, field_put_object(object, "next"));
}

static void add_row(GPtrArray *rows, const char *what, guint64 bytes, const char *remark)
{
    UnitsText size = units_size(bytes);
    g_ptr_array_add(rows, g_strdupv((GStrv)(const char *[]){what, size.text, remark, NULL}));
}

static void describe_cost(const UpdateCost *route, const char *what, const char *chunks,
                          GPtrArray *rows, json_t *object)
{
    g_autofree char *both =
        g_strdup_printf(_("patch; the smallest is %s"), units_size(route->smallest).text);
    add_row(rows, what, route->bytes,
            !route->is_patch                 ? chunks
            : route->smallest < route->bytes ? both
                                             : _("patch"));
    put_text(object, "route", route->is_patch ? "patch" : "chunks");
    put_number(object, "bytes", route->bytes);
    put_number(object, "smallest_bytes", route->smallest);
}

static void describe_route(const UpdateCost *route, GPtrArray *rows, json_t *object)
{
    g_autofree char *what = g_strdup_printf(_("update from %s"), route->from);
    put_text(object, "from", route->from);
    describe_cost(route, what, _("chunks; a patch would be no smaller"), rows, object);
}

void describe_downloads(Call *call, const Downloads *downloads, json_t *object)
{
    call_say(call,
             P_("  %s is %s in %u file. Players download:",
                "  %s is %s in %u files. Players download:", downloads->files),
             downloads->version, units_size(downloads->size).text, (guint)downloads->files);
    put_text(object, "version", downloads->version);
    put_number(object, "size", downloads->size);
    put_number(object, "files", downloads->files);
    put_number(object, "install_bytes", downloads->install_bytes);
    json_object_set_new(object, "updates", json_array());

    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    const UpdateCost *install = &downloads->install;
    json_t *soonest = field_put_object(object, "install");
    describe_cost(install, _("first install"), "", rows, soonest);
    if (install->is_patch) {
        describe_component_costs(downloads, install->bytes, install->component_bytes, rows,
                                 soonest);
        add_row(rows, _("the same on a fast link"), downloads->install_bytes, _("chunks"));
    }
    describe_component_costs(downloads, downloads->install_bytes, NULL, rows, object);
    for (guint i = 0; i < downloads->routes->len; i++) {
        const UpdateCost *route = downloads->routes->pdata[i];
        json_t *update = field_append_object(object, "updates");
        describe_route(route, rows, update);
        describe_component_costs(downloads, route->bytes, route->component_bytes, rows, update);
    }
    call_say_table(call, 4, rows);
}

gboolean describe_published(Call *call, const Repository *repository, GPtrArray *results)
{
    if (!results)
        return FALSE;
    gboolean changed = FALSE;
    const Published *first = results->pdata[0];
    for (guint i = 0; i < results->len; i++) {
        const Published *published = results->pdata[i];
        json_t *object = result_append(call, "channels");
        describe_head(call, published->head, repository_now(repository), object);
        if (published->replaced)
            call_say(call,
                     call_has(call, "dry-run") ? _("  %s would no longer be offered.")
                                               : _("  %s is no longer offered."),
                     published->replaced);
        put_text(object, "replaced", published->replaced);
        put_flag(object, "skipped", published->skipped);
        describe_audience(call, published->head, repository_now(repository), object);
        json_t *release = field_put_object(object, "release");
        describe_downloads(call, published->downloads, release);
        describe_changes(call, published->downloads->changes, release);
        changed |= published->changed;
        if (first->skipped && !published->skipped)
            first = published;
    }
    call_set_text(call, "channel", first->head->channel);
    call_set_text(call, "version", first->downloads->version);
    call_set_text(call, "platform", results->len == 1 ? first->head->platform : NULL);
    call_set_flag(call, "changed", changed);
    call_set_number(call, "added_bytes", (gint64)catalog_added(repository_catalog(repository)));
    if (changed)
        call_say(call,
                 call_has(call, "dry-run") ? _("The repository would grow by %s.")
                                           : _("New in the repository: %s."),
                 units_size(catalog_added(repository_catalog(repository))).text);
    else
        call_say(call, first->skipped ? _("Nothing was published.")
                                      : _("The channel was like this already."));
    g_ptr_array_unref(results);
    return finish_writing(call);
}
