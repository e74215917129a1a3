#include "fetch/group_spaces.h"

#include "delta/ranges.h"

/* The part of `*rest` that lies in the window's next range, which is `own`. May be empty. */
static DeltaRange take_part(const DeltaRange *own, DeltaRange *rest)
{
    guint64 skipped = MIN(rest->offset, own->size);
    DeltaRange part = {own->offset + skipped, MIN(rest->size, own->size - skipped)};
    rest->offset -= skipped;
    rest->size -= part.size;
    return part;
}

void space_window_map(const SpaceWindow *window, DeltaRange range, GArray *ranges)
{
    for (guint i = 0; range.size && i < window->ranges->len; i++) {
        DeltaRange part = take_part(&g_array_index(window->ranges, DeltaRange, i), &range);
        if (part.size)
            ranges_add(ranges, part, 0);
    }
}

static gboolean read_window(gpointer user, guint64 offset, void *buffer, gsize size, GError **error)
{
    const SpaceWindow *window = user;
    DeltaRange rest = {offset, size};
    for (guint i = 0; rest.size && i < window->ranges->len; i++) {
        guint8 *to = (guint8 *)buffer + (size - rest.size);
        DeltaRange part = take_part(&g_array_index(window->ranges, DeltaRange, i), &rest);
        if (part.size &&
            !window->space->read(window->space->user, part.offset, to, (gsize)part.size, error))
            return FALSE;
    }
    return !rest.size ||
           window->then->read(window->then->user, rest.offset,
                              (guint8 *)buffer + (size - rest.size), (gsize)rest.size, error);
}

static void window_init(SpaceWindow *window, const DeltaInput *space)
{
    *window = (SpaceWindow){.input = {.read = read_window, .user = window},
                            .space = space,
                            .ranges = ranges_new(),
                            .starts = g_array_new(FALSE, FALSE, sizeof(guint64))};
}

static void window_grow(SpaceWindow *window, guint64 size)
{
    window->input.size += size;
    window->input.starts = (const guint64 *)window->starts->data;
    window->input.start_count = window->starts->len;
}

static void window_end_with(SpaceWindow *window, const DeltaInput *then)
{
    for (guint i = 0; i < then->start_count; i++) {
        guint64 start = window->input.size + then->starts[i];
        g_array_append_val(window->starts, start);
    }
    window->then = then;
    window_grow(window, then->size);
}

static void window_add(SpaceWindow *window, const Layout *layout, const LayoutGroup *group)
{
    for (LayoutWalk part = layout_walk(layout, group->offset, group->size); layout_step(&part);) {
        guint64 start = window->input.size + part.before;
        g_array_append_val(window->starts, start);
    }
    ranges_add(window->ranges, (DeltaRange){group->offset, group->size}, 0);
    window_grow(window, group->size);
}

static void group_spaces_free(gpointer data)
{
    GroupSpaces *spaces = data;
    g_array_unref(spaces->old.ranges);
    g_array_unref(spaces->old.starts);
    g_array_unref(spaces->new.ranges);
    g_array_unref(spaces->new.starts);
    g_free(spaces);
}

GPtrArray *group_spaces_list(const Layout *old, const DeltaInput *old_input, const Layout *new,
                             const DeltaInput *new_input)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(group_spaces_free);
    for (guint n = 0; n < new->groups->len; n++) {
        GroupSpaces *spaces = g_new(GroupSpaces, 1);
        g_ptr_array_add(list, spaces);
        spaces->group = &g_array_index(new->groups, LayoutGroup, n);
        window_init(&spaces->old, old_input);
        window_init(&spaces->new, new_input);
        window_add(&spaces->new, new, spaces->group);
        ComponentSet reads = spaces->group->reads;
        for (guint o = 0; o < old->groups->len; o++) {
            const LayoutGroup *source = &g_array_index(old->groups, LayoutGroup, o);
            if (!source->components || (reads && (source->components & reads) == reads))
                window_add(&spaces->old, old, source);
        }
        const GroupSpaces *first = list->pdata[0];
        /* A patch from nothing reads nothing, so that its segments can serve in later ones. */
        if (n && old->size && !first->group->components && !first->group->reads)
            window_end_with(&spaces->old, &first->new.input);
    }
    return list;
}

const GroupSpaces *group_spaces_at(const GPtrArray *list, guint64 offset)
{
    guint index = list->len - 1;
    while (((const GroupSpaces *)list->pdata[index])->group->offset > offset)
        index--;
    return list->pdata[index];
}
