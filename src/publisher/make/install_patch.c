#include "publisher/make/install_patch.h"

#include "fetch/documents.h"
#include "format/selection.h"
#include "publisher/make/patch.h"

/* The patch saves about a quarter of what chunks like these take, and nothing of the others. */
#define COMPRESSIBLE_PERCENT 90
#define LEAST_COMPRESSIBLE_BYTES (512u << 10)
#define LEAST_COMPRESSIBLE_PART 4
/* How many of the channel's releases are searched for a base. */
#define BASE_DEPTH 16
/* Going through an earlier build may add this part to a first install. */
#define DETOUR_PART 50

struct InstallBase {
    Record *record;              /* that lists the patch */
    ReuseSource source;          /* its manifest is `manifest` */
    Manifest *manifest;          /* of the build that the patch makes */
    const ReleaseRef *reference; /* that build on the channel head; or NULL */
    Release *release;            /* the same, read */
    PatchReuse *reuse;
    gboolean invites_detour;
};

gboolean install_patch_pays(const Release *release)
{
    guint64 compressible = 0;
    for (guint i = 0; i < release->chunks->len; i++) {
        const Chunk *chunk = &g_array_index(release->chunks, Chunk, i);
        if ((guint64)chunk->piece.size * 100 < (guint64)chunk->size * COMPRESSIBLE_PERCENT)
            compressible += chunk->piece.size;
    }
    return compressible >= LEAST_COMPRESSIBLE_BYTES &&
           compressible >= release->record->install_bytes / LEAST_COMPRESSIBLE_PART;
}

void install_base_free(InstallBase *base)
{
    if (!base)
        return;
    patch_reuse_free(base->reuse);
    release_free(base->release);
    g_clear_pointer(&base->manifest, manifest_unref);
    record_free(base->record);
    g_free(base);
}

static gboolean try_record(InstallBase *base, const ReleaseRef *reference, Progress *progress)
{
    const RepoSource *source = &base->source.store->source;
    g_autoptr(Record) record = repo_read_record(source, reference, progress, NULL);
    const RecordPatch *plain = record ? record_plainest(record, PATCH_FROM_NOTHING) : NULL;
    g_autoptr(PatchTable) table =
        plain ? repo_read_patch_table(source, plain, progress, NULL) : NULL;
    if (!table)
        return FALSE;
    const Record earlier = {.manifest_id = plain->to.id, .manifest_size = plain->to.size};
    base->manifest = repo_patch_manifest(source, plain->to.size ? &earlier : record, table, NULL,
                                         progress, NULL);
    if (!base->manifest)
        return FALSE;
    base->source.manifest = base->manifest;
    base->source.plain = plain;
    base->source.smallest = record_smallest(record, PATCH_FROM_NOTHING);
    base->record = g_steal_pointer(&record);
    return TRUE;
}

/* Other channels and platforms come last. A locked release shares with the live one alone. */
static GPtrArray *list_candidates(const Repository *repository, const ChannelHead *head,
                                  const GPtrArray *sources, gboolean is_locked)
{
    GPtrArray *candidates = g_ptr_array_new();
    if (is_locked) {
        g_ptr_array_add(candidates, &head->file->current);
        return candidates;
    }
    for (guint i = 0; i < MIN(sources->len, BASE_DEPTH); i++)
        g_ptr_array_add(candidates, sources->pdata[i]);
    const GPtrArray *heads = repository_catalog(repository)->heads;
    for (gboolean elsewhere = FALSE; elsewhere <= TRUE; elsewhere++) {
        for (guint i = 0; i < heads->len; i++) {
            const ChannelHead *other = heads->pdata[i];
            if (other != head && other->store == head->store && other->file &&
                other->file->current.version &&
                !g_str_equal(other->platform, head->platform) == elsewhere)
                g_ptr_array_add(candidates, &other->file->current);
        }
    }
    return candidates;
}

static gboolean have_same_components(const Manifest *one, const Manifest *other)
{
    g_auto(GStrv) names = manifest_component_names(one);
    g_auto(GStrv) others = manifest_component_names(other);
    return g_strv_equal((const char *const *)names, (const char *const *)others);
}

/* A detour makes each changed file twice, which must not be much more than it spares the push. */
static gboolean invites_detour(const InstallBase *base, const Release *release, const Layout *whole)
{
    g_autoptr(Layout) source = layout_patch_source(base->manifest);
    g_autoptr(Layout) changed = layout_patch_output(release->manifest, source);
    return base->release && have_same_components(base->manifest, release->manifest) &&
           changed->size / 2 < whole->size - base->reuse->size;
}

InstallBase *install_base_find(const Repository *repository, const ChannelHead *head,
                               const GPtrArray *sources, const Release *release,
                               ContentCache *cache, GError **error)
{
    Progress *progress = repository_progress(repository);
    g_autoptr(InstallBase) base = g_new0(InstallBase, 1);
    base->source.store = head->store;
    g_autoptr(GPtrArray) candidates =
        list_candidates(repository, head, sources, release->store != head->store);
    for (guint i = 0; i < candidates->len && !try_record(base, candidates->pdata[i], progress);)
        i++;
    if (!base->record)
        return g_steal_pointer(&base);
    for (guint i = 0; !base->reference && i < sources->len; i++)
        if (digest_equal(&((const ReleaseRef *)sources->pdata[i])->manifest, &base->manifest->id))
            base->reference = sources->pdata[i];
    if (base->reference)
        base->release = release_read(head->store, base->reference, progress, NULL);
    base->source.chunks = base->release ? base->release->chunks : NULL;

    g_autoptr(Layout) whole = layout_whole(release->manifest);
    if (!content_cache_rebuild(cache, release, whole, progress, error))
        return NULL;
    g_autoptr(GError) cause = NULL;
    base->reuse = patch_reuse_find(&base->source, release, cache, progress, &cause);
    if (!base->reuse && !repo_is_unusable(cause)) {
        fail_with(error, &cause);
        return NULL;
    }
    base->invites_detour = base->reuse && invites_detour(base, release, whole);
    return g_steal_pointer(&base);
}

const ReleaseRef *install_base_to_go_through(const InstallBase *base)
{
    return base->invites_detour ? base->reference : NULL;
}

static double chunk_bytes(const Release *release)
{
    guint64 bytes = 1;
    for (guint i = 0; i < release->chunks->len; i++)
        bytes += g_array_index(release->chunks, Chunk, i).piece.size;
    return (double)bytes;
}

/* A new patch would compress about as well as the base's, against the chunks of each. */
static gboolean detour_is_short(const Release *release, const InstallBase *base, Progress *progress)
{
    const RecordPatch *onward =
        base->invites_detour ? record_plainest(release->record, &base->manifest->id) : NULL;
    if (!onward)
        return FALSE;
    double first = (double)base->source.plain->bytes;
    double fresh = first * chunk_bytes(release) / chunk_bytes(base->release);
    return first + (double)onward->bytes <= fresh + fresh / DETOUR_PART &&
           patch_is_intact(base->source.store, base->source.plain, progress) &&
           patch_is_intact(base->source.store, base->source.smallest, progress);
}

static void add_detour(Record *record, const InstallBase *base, const RecordPatch *patch)
{
    patch_add_copy(record, patch);
    RecordPatch *copy = record->patches->pdata[record->patches->len - 1];
    copy->to = (RecordBuild){base->manifest->id, g_bytes_get_size(base->manifest->plain)};
}

gboolean install_patch_add(Release *release, const InstallBase *base, ContentCache *cache,
                           Progress *progress, GError **error)
{
    if (!detour_is_short(release, base, progress))
        return patch_make_from_nothing(release, base->reuse, cache, progress, error);
    add_detour(release->record, base, base->source.plain);
    if (base->source.smallest != base->source.plain)
        add_detour(release->record, base, base->source.smallest);
    return TRUE;
}
