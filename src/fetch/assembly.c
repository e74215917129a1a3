#include "base/parallel.h"
#include "fetch/assembly_private.h"

Assembly *assembly_new(const RepoSource *source, const Manifest *manifest)
{
    Assembly *assembly = g_new0(Assembly, 1);
    assembly->source = source;
    assembly->manifest = manifest;
    assembly->layout = layout_whole(manifest);
    assembly->outputs = g_new0(Output, assembly->layout->count);
    for (guint i = 0; i < assembly->layout->count; i++)
        assembly->outputs[i].content = &assembly->layout->contents[i];
    g_mutex_init(&assembly->mutex);
    return assembly;
}

void assembly_free(Assembly *assembly)
{
    if (!assembly)
        return;
    for (guint i = 0; i < assembly->layout->count; i++)
        output_clear(&assembly->outputs[i]);
    g_free(assembly->outputs);
    layout_free(assembly->layout);
    g_mutex_clear(&assembly->mutex);
    g_free(assembly);
}

static Output *find_output(const Assembly *assembly, const Digest *hash)
{
    const Content *content = layout_find(assembly->layout, hash);
    g_assert(content);
    return &assembly->outputs[content - assembly->layout->contents];
}

Output *assembly_output(const Assembly *assembly, const Content *content)
{
    return find_output(assembly, &content->hash);
}

void assembly_want(Assembly *assembly, const Digest *content, const char *path)
{
    Output *output = find_output(assembly, content);
    g_assert(!output->path);
    output->path = g_strdup(path);
}

const char *assembly_path(const Assembly *assembly, const Digest *content)
{
    return layout_find(assembly->layout, content) ? find_output(assembly, content)->path : NULL;
}

gboolean assembly_is_pending(const Assembly *assembly, const Digest *content)
{
    return output_is_pending(find_output(assembly, content));
}

guint assembly_pending(const Assembly *assembly)
{
    guint pending = 0;
    for (guint i = 0; i < assembly->layout->count; i++)
        pending += output_is_pending(&assembly->outputs[i]);
    return pending;
}

void assembly_begin_pass(Assembly *assembly)
{
    for (guint i = 0; i < assembly->layout->count; i++)
        output_begin_pass(&assembly->outputs[i]);
}

Writer assembly_writer(Assembly *assembly, Progress *progress)
{
    return (Writer){.mutex = &assembly->mutex, .progress = progress};
}

static gboolean discard_unreadable(Output *output, const GError *cause, GError **error)
{
    g_info("an earlier run's file is made again: %s", cause->message);
    output->written = output->resumed = FALSE;
    return fs_remove(output->path, error);
}

typedef struct {
    GPtrArray *whole; /* Outputs whose files have the right size */
    Progress *progress;
} Resumption;

static gboolean examine(gpointer user, gsize index, guint worker, GError **error)
{
    Resumption *resumption = user;
    Output *output = resumption->whole->pdata[index];
    Digest hash;
    g_autoptr(GError) cause = NULL;
    if (!fs_hash(output->path, &hash, NULL, resumption->progress, &cause))
        return progress_check(resumption->progress, error) &&
               discard_unreadable(output, cause, error);
    output->done = digest_equal(&hash, &output->content->hash);
    return TRUE;
}

gboolean assembly_resume(Assembly *assembly, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) whole = g_ptr_array_new();
    guint64 total = 0;
    for (guint i = 0; i < assembly->layout->count; i++) {
        Output *output = &assembly->outputs[i];
        FsInfo info;
        if (!output_is_pending(output))
            continue;
        if (!fs_stat(output->path, &info, error))
            return FALSE;
        if (info.type != FS_FILE && info.type != FS_ABSENT && !fs_remove_tree(output->path, error))
            return FALSE;
        output->written = output->resumed = info.type == FS_FILE;
        if (!output->written)
            continue;
        if (info.size == output->content->size) {
            g_ptr_array_add(whole, output);
            total += info.size;
            continue;
        }
        g_autoptr(GError) cause = NULL;
        g_autoptr(File) file = file_open(output->path, FILE_MODE_UPDATE, &cause);
        if (!file && !discard_unreadable(output, cause, error))
            return FALSE;
    }
    if (whole->len)
        progress_begin(progress, PHASE_SCAN, total);
    return parallel_run(whole->len, parallel_cores(), examine, &(Resumption){whole, progress},
                        progress, error);
}

typedef struct {
    Assembly *assembly;
    ContentLocator locate;
    gpointer user;
    Progress *progress;
} LocalCopy;

static gboolean copy_content(gpointer user, gsize index, guint worker, GError **error)
{
    LocalCopy *copy = user;
    Output *output = &copy->assembly->outputs[index];
    if (!output_is_pending(output))
        return TRUE;
    g_autofree char *from = copy->locate(copy->user, output->content);
    g_autoptr(File) readable = from ? file_open(from, FILE_MODE_READ, NULL) : NULL;
    if (!readable)
        return TRUE;

    /* A file that proves wrong must not replace what an earlier run has downloaded. */
    Digest hash;
    if (output->resumed && !(fs_hash(from, &hash, NULL, copy->progress, NULL) &&
                             digest_equal(&hash, &output->content->hash)))
        return progress_check(copy->progress, error);

    g_autoptr(GError) cause = NULL;
    output->written = TRUE;
    output->resumed = FALSE;
    if (fs_copy(from, output->path, &hash, copy->progress, &cause)) {
        output->done = digest_equal(&hash, &output->content->hash);
        return TRUE;
    }
    /* The error is the destination's unless the source fails on its own too. */
    if (fail_is(cause, FAIL_DISK_FULL) || fs_hash(from, NULL, NULL, copy->progress, NULL))
        return fail_with(error, &cause);
    g_info("a copy is left to the next route: %s", cause->message);
    return progress_check(copy->progress, error);
}

gboolean assembly_copy(Assembly *assembly, ContentLocator locate, gpointer user, Progress *progress,
                       GError **error)
{
    guint64 total = 0;
    for (guint i = 0; i < assembly->layout->count; i++) {
        Output *output = &assembly->outputs[i];
        g_autofree char *from = output->path ? locate(user, output->content) : NULL;
        if (from && output->done)
            output->resumed = FALSE;
        else if (from)
            total += output->content->size;
    }
    if (!total)
        return TRUE;
    progress_begin(progress, PHASE_COPY, total);
    return parallel_run(assembly->layout->count, parallel_cores(), copy_content,
                        &(LocalCopy){assembly, locate, user, progress}, progress, error);
}

void assembly_note_patched(Assembly *assembly)
{
    assembly->patched = TRUE;
}

void assembly_watch(Assembly *assembly, AssemblyWatch *watch)
{
    assembly->watch = watch;
}

void assembly_share_watch(Assembly *assembly, const Assembly *watched)
{
    assembly->watch = watched->watch;
}

gboolean assembly_is_stopped(const Assembly *assembly)
{
    return assembly->watch && g_atomic_int_get(&assembly->watch->stopped);
}

gboolean assembly_goes_on(const Assembly *assembly)
{
    AssemblyWatch *watch = assembly->watch;
    if (watch && !assembly_is_stopped(assembly) && !watch->go_on(watch->user))
        g_atomic_int_set(&watch->stopped, TRUE);
    return !assembly_is_stopped(assembly);
}

void assembly_use_proofs(Assembly *assembly, DeltaProofs *proofs)
{
    assembly->proofs = proofs;
}
