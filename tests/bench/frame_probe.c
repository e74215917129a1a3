/*
 * Preloaded into any GTK program, it prints "frame TIME" after each frame. With PROBE_BEAT set it
 * also prints "beat TIME" every few milliseconds, as often as the main loop lets it. Times are
 * microseconds on the monotonic clock.
 */
#include <gtk/gtk.h>

#define BEAT_MILLISECONDS 4

static gboolean say(gpointer word)
{
    g_print("%s %" G_GINT64_FORMAT "\n", (const char *)word, g_get_monotonic_time());
    return TRUE;
}

static gboolean on_painted(GSignalInvocationHint *hint, guint count, const GValue *values,
                           gpointer word)
{
    return say(word);
}

__attribute__((constructor)) static void start_probe(void)
{
    g_unsetenv("LD_PRELOAD");
    g_type_class_ref(GDK_TYPE_FRAME_CLOCK);
    g_signal_add_emission_hook(g_signal_lookup("after-paint", GDK_TYPE_FRAME_CLOCK), 0, on_painted,
                               "frame", NULL);
    if (g_getenv("PROBE_BEAT"))
        g_timeout_add_full(GDK_PRIORITY_REDRAW, BEAT_MILLISECONDS, say, "beat", NULL);
}
