#include "script.h"
#include "gui/model/model_results.h"

#define GIGABYTE G_GUINT64_CONSTANT(1000000000)

void script_set(char **field, const char *text)
{
    g_free(*field);
    *field = g_strdup(text);
}

static Status *copy_status(const Status *from)
{
    const Status empty = {
        .dir = "/home/player/Games/vanguard-remaster",
        .channel = "stable",
        .changed = (char *[]){NULL},
        .channels = (char *[]){"stable", "beta", "nightly", NULL},
    };
    Status *status = g_memdup2(from ? from : &empty, sizeof *status);
    char **texts[] = {&status->dir,
                      &status->channel,
                      &status->pin,
                      &status->version,
                      &status->installed_channel,
                      &status->manifest,
                      &status->previous,
                      &status->notice};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_strdup(*texts[i]);
    status->channels = g_strdupv(status->channels);
    status->joined = g_strdupv(status->joined);
    status->changed = g_strdupv(status->changed);
    status->launch = status->launch ? launch_table_copy(status->launch) : NULL;
    if (status->prerequisites)
        g_ptr_array_ref(status->prerequisites);
    status->components = status->components ? g_ptr_array_ref(status->components) : NULL;
    return status;
}

Job *script_find(Model *model, JobKind kind)
{
    while (model_take_job(model))
        continue;
    for (guint i = 0; i < model->jobs->len; i++) {
        Job *job = g_ptr_array_index(model->jobs, i);
        if (job->kind == kind)
            return job;
    }
    return NULL;
}

Job *script_job(Model *model, JobKind kind)
{
    Job *job = script_find(model, kind);
    if (!job)
        g_error("no job of kind %d is running", kind);
    if (job_needs_folder(job) && !job->status) {
        job->status = copy_status(model->status);
        job->game_running = model->game_running;
    }
    return job;
}

void script_fail(Model *model, JobKind kind, FailCode code, const char *message)
{
    Job *job = script_job(model, kind);
    job->error = g_error_new_literal(FAIL_DOMAIN, (int)code, message);
    model_finish(model, job);
}

void script_fail_for_folder(Model *model, JobKind kind, const char *message)
{
    Job *job = script_job(model, kind);
    g_clear_pointer(&job->status, status_free);
    job->dir_gone = TRUE;
    job->error = g_error_new_literal(FAIL_DOMAIN, FAIL_DISK, message);
    model_finish(model, job);
}

void script_succeed(Model *model, JobKind kind)
{
    model_finish(model, script_job(model, kind));
}

Job *script_outcome(Model *model, JobKind kind, const char *version)
{
    Job *job = script_job(model, kind);
    job->outcome = g_new0(Outcome, 1);
    *job->outcome = (Outcome){
        .version = g_strdup(version),
        .from = g_strdup(job->status->version),
        .needed = g_strcmp0(version, job->status->version) != 0,
        .route = ROUTE_PATCH,
        .size = GIGABYTE * 3,
        .download_size = GIGABYTE * 14 / 10,
        .space_needed = GIGABYTE * 32 / 10,
        .space_free = GIGABYTE * 118,
    };
    if (kind != JOB_CHECK) {
        script_set(&job->status->previous, job->status->version);
        script_set(&job->status->version, version);
    }
    return job;
}

void script_start(Model *model, const char *installed, const char *offered)
{
    script_set(&script_job(model, JOB_STATUS)->status->version, installed);
    script_succeed(model, JOB_STATUS);
    if (offered)
        model_finish(model, script_outcome(model, JOB_CHECK, offered));
}

Model *script_started(const char *installed, const char *offered)
{
    Model *model = model_new("stable", SCRIPT_NOW);
    script_start(model, installed, offered);
    return model;
}

guint script_offers(const Model *model)
{
    g_autoptr(ViewState) view_state = view_state_new(model);
    return view_state->offers;
}

void script_change_files(Status *status, const char *paths)
{
    g_strfreev(status->changed);
    status->changed = g_strsplit(paths, " ", -1);
}

static void free_set_aside(gpointer data)
{
    SetAside *file = data;
    g_free(file->name);
    g_free(file->location);
    g_free(file->path);
    g_free(file);
}

void script_list_set_aside(Model *model, const char *paths)
{
    Job *job = script_job(model, JOB_LIST_SET_ASIDE);
    for (; progress_is_cancelled(job->progress); job = script_job(model, JOB_LIST_SET_ASIDE))
        model_finish(model, job);
    job->set_aside = g_ptr_array_new_with_free_func(free_set_aside);
    g_auto(GStrv) names = g_strsplit(paths, " ", -1);
    for (guint i = 0; names[i]; i++) {
        SetAside *file = g_new0(SetAside, 1);
        *file = (SetAside){.name = g_strconcat("2026-12-24-1/", names[i], NULL),
                           .path = g_strdup(names[i]),
                           .date = "2026-12-24",
                           .location = g_strconcat("/aside/", names[i], NULL),
                           .size = (i + 1) * G_GUINT64_CONSTANT(1200000)};
        g_ptr_array_add(job->set_aside, file);
    }
    model_finish(model, job);
}

GPtrArray *script_components(gboolean has_art)
{
    static const struct {
        const char *name, *english, *russian, *language;
        guint64 size;
    } parts[] = {
        {"voice-ru", "Russian voices", "Русская озвучка", "ru", GIGABYTE * 4 / 10},
        {"hd", "HD card art", "Карты в высоком разрешении", "", GIGABYTE * 12 / 10},
    };
    GPtrArray *states = component_states_new();
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        ComponentState state = {.name = g_strdup(parts[i].name),
                                .language = g_strdup(parts[i].language),
                                .size = parts[i].size,
                                .download = parts[i].size / 4 * 3,
                                .installed = i && has_art,
                                .chosen = i && has_art};
        texts_set(&state.title, "en", parts[i].english);
        texts_set(&state.title, "ru", parts[i].russian);
        g_ptr_array_add(states, g_memdup2(&state, sizeof state));
    }
    return states;
}

void script_sign_in(Model *model, const char *user)
{
    Job *job = script_job(model, JOB_SIGN_IN);
    job->accounts = g_strdupv((char *[]){(char *)user, NULL});
    model_finish(model, job);
}

void script_progress(Model *model, guint64 done, guint64 total, gint64 seconds)
{
    double speed = (double)done / (double)seconds;
    ProgressSnapshot snapshot = {
        .phase = PHASE_DOWNLOAD,
        .done = done,
        .total = total,
        .speed = speed,
        .seconds_left = (gint64)((double)(total - done) / speed),
        .retry_in = -1,
    };
    progress_estimate_update(&model->estimate, &snapshot, seconds * G_USEC_PER_SEC);
}
