/*
 * Turns runs of an object's bytes into checked pieces. It keeps a half-filled piece from one try
 * to the next, so a broken connection loses nothing, and with a spool from one run to the next.
 */
#pragma once

#include "base/digest.h"
#include "base/progress.h"
#include "net/fault.h"
#include "net/spool.h"

/* `data` holds pieces[index].size bytes, and lasts until the function returns. */
typedef gboolean (*PieceDeliver)(gpointer user, guint index, const guint8 *data, GError **error);

typedef struct {
    const char *path;    /* of one object */
    const Piece *pieces; /* not empty, ascending and not overlapping */
    guint count;
    PieceDeliver deliver; /* may take its time; its error ends the fetch */
    gpointer user;
    gboolean add_progress; /* progress_add each byte of the pieces as it arrives, once */
    const char *spool;     /* the folder for pieces on their way, or NULL */
    gboolean stays;        /* a delivered piece stays there too, as the next run wants it again */
    gboolean copied;       /* `deliver` holds a copy of the piece, so it takes twice the memory */
} PieceFetch;

typedef struct {
    const PieceFetch *fetch;
    Progress *progress;
    guint8 *buffer;
    gsize buffer_size;
    guint index;      /* of the piece that is being filled */
    guint filled;     /* its bytes so far */
    guint64 furthest; /* the offset up to which bytes have come, right or wrong */

    const char *first_source; /* the mirror that began this piece */
    gboolean excused;         /* this piece has been wrong once, with no one to blame */

    Spool spool;
    gint64 begun_at; /* when this piece's turn came */
} Collector;

Collector collector_begin(const PieceFetch *fetch, Progress *progress);
void collector_end(Collector *collector);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Collector, collector_end)

/* Takes what the spool holds of the first pieces. Gives NULL, or FAULT_FATAL from `deliver`. */
Fault *collector_resume(Collector *collector);
/* Spools the half-filled piece once it has taken a while. Call it often while waiting. */
void collector_save(Collector *collector);

gboolean collector_is_complete(const Collector *collector);
/* The offsets in the object of the next byte that is wanted, and of the end of the last. */
guint64 collector_wanted(const Collector *collector);
guint64 collector_end_offset(const Collector *collector);

/* Drops the half-filled piece. */
void collector_distrust(Collector *collector);

/*
 * Takes bytes that start at `offset`, which is not past the wanted one, from the mirror whose
 * label is `source`. Gives NULL, or: FAULT_WRONG for a piece that does not match its hash;
 * FAULT_DOUBT when it does not, but another mirror began it; FAULT_FATAL from `deliver`.
 */
Fault *collector_add(Collector *collector, const char *source, guint64 offset, const guint8 *data,
                     gsize size);
