/* Finds the sites in copied bytes and tells where their targets went. Part of the format. */
#pragma once

#include "delta/exe_model.h"

/* The part of a match that lies in one old section and one new one. */
typedef struct {
    guint32 at, size; /* in the segment */
    guint32 old_address;
    guint32 shift; /* from there to the new address */
} Span;

#define MOST_SPANS (2 * EXE_MOST_SECTIONS)
guint exe_spans(const ExePair *pair, const Match *match, Span spans[MOST_SPANS]);

typedef struct {
    guint32 at; /* in the span */
    guint32 target;
} Site;

/* The sites of one kind that begin between two positions of a span, at most a page apart. */
#define MOST_SITES (EXE_PAGE_SIZE / 4)
guint exe_sites(const ExeImage *old, const Span *span, const guint8 *bytes, guint32 start,
                guint32 end, SiteKind kind, Site sites[MOST_SITES]);

/* Where in the span the page ends that holds `start`, or the span if that comes first. */
static inline guint32 span_page_end(const Span *span, guint32 start)
{
    return MIN(span->size, start + EXE_PAGE_SIZE - (span->at + start) % EXE_PAGE_SIZE);
}

/* A site's value grows by its target's shift, less this. */
static inline guint32 site_own_shift(const Span *span, SiteKind kind)
{
    return kind == SITE_BRANCH || kind == SITE_OFFSET ? span->shift : 0;
}

/* The moves that the matches tell, ascending from address 0. Of rival matches the longer wins. */
GArray *moves_of_matches(const ExePair *pair, const GArray *matches);
/* Both lists in one. At the same address, `extra` wins. */
GArray *moves_merge(const GArray *moves, const GArray *extra);
/* The index of the move that applies to an address. The list must begin at address 0. */
guint moves_find(const GArray *moves, guint32 address);
