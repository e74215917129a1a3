#include "net/mirrors_private.h"

#include "base/buffer.h"
#include "net/http_private.h"
#include "net/url.h"

#define QUICK_MICROSECONDS (3200 * G_TIME_SPAN_MILLISECOND)
#define QUICK_RESERVE_MICROSECONDS (60 * G_TIME_SPAN_SECOND)
#define STALL_SECONDS 8.0
#define CROWDED_MICROSECONDS (60 * G_TIME_SPAN_SECOND)

static void mirror_free(gpointer data)
{
    Mirror *mirror = data;
    g_free(mirror->url);
    g_free(mirror->label);
    g_free(mirror->folder);
    g_free(mirror);
}

static gint64 stall_span(void)
{
    const char *own = g_getenv("OUTRIDER_STALL_SECONDS");
    double seconds = own ? g_ascii_strtod(own, NULL) : 0;
    return (gint64)((seconds >= 0.1 && seconds <= 3600 ? seconds : STALL_SECONDS) * G_USEC_PER_SEC);
}

static LinkQuality link_of(gpointer mirrors)
{
    return mirrors_link_quality(mirrors);
}

Mirrors *mirrors_new(Http *http, const char *const *urls)
{
    Mirrors *mirrors = g_new0(Mirrors, 1);
    mirrors->http = http_ref(http);
    retry_init(&mirrors->retry);
    mirrors->stall_span = stall_span();
    link_meter_init(&mirrors->meter);
    request_gate_init(&mirrors->gate, link_of, mirrors);
    g_mutex_init(&mirrors->mutex);
    mirrors->list = g_ptr_array_new_with_free_func(mirror_free);
    mirrors_add(mirrors, urls);
    return mirrors;
}

void mirrors_free(Mirrors *mirrors)
{
    if (!mirrors)
        return;
    g_ptr_array_unref(mirrors->list);
    g_mutex_clear(&mirrors->mutex);
    request_gate_clear(&mirrors->gate);
    link_meter_clear(&mirrors->meter);
    retry_clear(&mirrors->retry);
    http_unref(mirrors->http);
    g_free(mirrors);
}

/* Takes the mirror out of the list, or makes a new one. */
static Mirror *take_mirror(GPtrArray *list, const char *url)
{
    g_autofree char *spelling = url_join(url, "");
    for (guint i = 0; i < list->len; i++) {
        if (g_str_equal(((Mirror *)list->pdata[i])->url, spelling))
            return g_ptr_array_steal_index(list, i);
    }
    Mirror *mirror = g_new0(Mirror, 1);
    mirror->url = g_steal_pointer(&spelling);
    mirror->label = url_label(url);
    mirror->folder = url_folder(url);
    return mirror;
}

void mirrors_add(Mirrors *mirrors, const char *const *urls)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    for (guint i = urls ? g_strv_length((char **)urls) : 0; i-- > 0;)
        g_ptr_array_insert(mirrors->list, 0, take_mirror(mirrors->list, urls[i]));
}

static gint compare_mirrors(gconstpointer left, gconstpointer right)
{
    const Mirror *a = *(Mirror *const *)left;
    const Mirror *b = *(Mirror *const *)right;
    if (a->health != b->health)
        return a->health < b->health ? -1 : 1;
    if (!a->range_failures != !b->range_failures)
        return a->range_failures ? 1 : -1;
    return COMPARE(a->demoted_at, b->demoted_at);
}

GPtrArray *mirrors_ranked(Mirrors *mirrors)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    GPtrArray *ranked = g_ptr_array_new();
    g_ptr_array_extend(ranked, mirrors->list, NULL, NULL);
    g_ptr_array_sort(ranked, compare_mirrors); /* stable, so ties keep the preferred order */
    return ranked;
}

Mirror mirrors_inspect(Mirrors *mirrors, const Mirror *mirror)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    return *mirror;
}

/* When the link itself is slow, every mirror gets one trial, and then the fastest keeps the job. */
gboolean mirrors_have_faster(Mirrors *mirrors, const Mirror *mirror, double speed)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    for (guint i = 0; i < mirrors->list->len; i++) {
        const Mirror *other = mirrors->list->pdata[i];
        if (other != mirror && (other->health == HEALTH_GOOD || other->slow_speed > 2 * speed))
            return TRUE;
    }
    return FALSE;
}

void mirrors_demote(Mirrors *mirrors, Mirror *mirror, Health health, double slow_speed)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    mirror->health = health;
    mirror->demoted_at = g_get_monotonic_time();
    mirror->slow_speed = slow_speed;
}

void mirrors_restore(Mirrors *mirrors, Mirror *mirror, gint64 began_at)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    if (began_at >= mirror->demoted_at) {
        mirror->health = HEALTH_GOOD;
        mirror->slow_speed = 0;
    }
}

void mirrors_let_rest(Mirrors *mirrors, Mirror *mirror, gint64 seconds, guint status)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    mirror->rests_until = g_get_monotonic_time() + seconds * G_USEC_PER_SEC;
    mirror->rest_status = status;
}

void mirrors_count_range_failure(Mirrors *mirrors, Mirror *mirror)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    if (mirror->range_failures++ == 0)
        g_info("%s does not serve ranges, so whole objects are read from it", mirror->label);
}

static gboolean is_distant(const Mirror *mirror)
{
    return mirror->round_trip >= LINK_DISTANT_MICROSECONDS && mirror->served_range &&
           !mirror->range_failures;
}

static gboolean is_crowded(const Mirror *mirror)
{
    return mirror->crowded_at && g_get_monotonic_time() - mirror->crowded_at < CROWDED_MICROSECONDS;
}

gboolean mirrors_blame_crowd(Mirrors *mirrors, Mirror *mirror, gint64 began_at)
{
    guint running = request_gate_running(&mirrors->gate);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    if (running > LINK_USUAL_REQUESTS && is_distant(mirror)) {
        if (!is_crowded(mirror))
            g_info("%s gets fewer requests at once for a while", mirror->label);
        mirror->crowded_at = g_get_monotonic_time();
    }
    return mirror->crowded_at >= began_at;
}

void mirrors_set_retry_policy(Mirrors *mirrors, RetryPolicy policy)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    mirrors->policy = policy;
    mirrors->quick_left = QUICK_MICROSECONDS;
    mirrors->quick_reserve = QUICK_RESERVE_MICROSECONDS;
}

RetryPolicy mirrors_retry_policy(Mirrors *mirrors)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    return mirrors->policy;
}

gint64 mirrors_stall_span(Mirrors *mirrors)
{
    gboolean hurried = mirrors_retry_policy(mirrors) == RETRY_BRIEF;
    return hurried ? MIN(mirrors->stall_span, QUICK_MICROSECONDS) : mirrors->stall_span;
}

gint64 mirrors_time_left(Mirrors *mirrors)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    return mirrors->policy == RETRY_QUICK ? mirrors->quick_left : G_MAXINT64;
}

void mirrors_leave_time(Mirrors *mirrors, gint64 left)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    mirrors->quick_left = CLAMP(left, 0, mirrors->quick_left);
}

void mirrors_renew_time(Mirrors *mirrors, gint64 took)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mirrors->mutex);
    mirrors->quick_reserve -= took;
    if (mirrors->quick_reserve > 0)
        mirrors->quick_left = QUICK_MICROSECONDS;
}

void mirrors_end_transfer(Mirrors *mirrors, Mirror *mirror, Transfer *transfer)
{
    g_mutex_lock(&mirrors->mutex);
    if (transfer->round_trip > 0 &&
        (!mirror->round_trip || transfer->round_trip < mirror->round_trip))
        mirror->round_trip = transfer->round_trip;
    mirror->served_range |= transfer->answer.status == 206;
    g_mutex_unlock(&mirrors->mutex);
    transfer_free(transfer);
}

LinkQuality mirrors_link_quality(Mirrors *mirrors)
{
    g_autoptr(GPtrArray) ranked = mirrors_ranked(mirrors);
    Mirror best = ranked->len ? mirrors_inspect(mirrors, ranked->pdata[0]) : (Mirror){0};
    double limit = (double)throttle_get(http_throttle(mirrors->http));
    double speed = link_meter_read(&mirrors->meter);
    return (LinkQuality){
        .speed = limit > 0 && (speed == 0 || speed > limit) ? limit : speed,
        .round_trip = (double)best.round_trip / G_USEC_PER_SEC,
        .nearby =
            best.url && url_is_nearby(best.url) && best.round_trip < LINK_DISTANT_MICROSECONDS,
        .distant = is_distant(&best),
        .crowded = is_crowded(&best),
    };
}
