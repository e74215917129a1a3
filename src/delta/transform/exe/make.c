#include "delta/transform/exe/make.h"

#include "delta/encode/stream.h"
#include "delta/transform/exe/apply.h"
#include "delta/transform/exe/image.h"
#include "delta/transform/exe/learn.h"
#include "delta/transform/exe/model.h"
#include "delta/transform/exe/table.h"

/* An executable with fewer changes cannot pay for its place in the header. */
#define LEAST_CHANGES 64

static guint file_count(const DeltaInput *input)
{
    return MAX(input->start_count, 1);
}

static DeltaRange file_range(const DeltaInput *input, guint index)
{
    guint64 start = index ? input->starts[index] : 0;
    guint64 end = index + 1 < input->start_count ? input->starts[index + 1] : input->size;
    return (DeltaRange){start, end - start};
}

static guint file_at(const DeltaInput *input, guint64 offset)
{
    guint first = 0;
    for (guint count = input->start_count; count > 1; count -= count / 2)
        first += input->starts[first + count / 2] <= offset ? count / 2 : 0;
    return first;
}

/* Gives offsets in the input's space, and no sections for a file that is no executable. */
static gboolean read_image(const DeltaInput *input, DeltaRange file, ExeImage *image,
                           GError **error)
{
    guint8 head[EXE_HEAD_SIZE];
    gsize size = MIN(file.size, sizeof head);
    if (!input->read(input->user, file.offset, head, size, error))
        return FALSE;
    exe_image_parse(head, size, file.size, image);
    for (guint i = 0; i < image->section_count; i++)
        image->sections[i].offset += file.offset;
    image->table.offset += file.offset;
    return TRUE;
}

static void clip_to_segment(ExeImage *image, const Segment *segment)
{
    guint kept = 0;
    for (guint i = 0; i < image->section_count; i++) {
        ExeSection section = image->sections[i];
        guint64 start = MAX(section.offset, segment->offset);
        guint64 end = MIN(section.offset + section.size, segment->offset + segment->size);
        if (start < end)
            image->sections[kept++] =
                (ExeSection){start - segment->offset, (guint32)(end - start),
                             section.address + (guint32)(start - section.offset)};
    }
    image->section_count = kept;
}

/* The old file that gives most of the pair's bytes, by a majority vote. FALSE if little changed. */
static gboolean find_origin(const ExePair *pair, const GArray *matches, const DeltaInput *old,
                            guint *origin)
{
    guint64 lead = 0, changes = 0;
    for (guint i = matches_find(matches, exe_pair_start(pair));
         i < matches->len && g_array_index(matches, Match, i).at < exe_pair_end(pair); i++) {
        Match match =
            match_clip(&g_array_index(matches, Match, i), exe_pair_start(pair), exe_pair_end(pair));
        guint file = file_at(old, match.from + match.size / 2);
        if (file != *origin && match.size > lead) {
            *origin = file;
            lead = match.size - lead;
        } else {
            lead = file == *origin ? lead + match.size : lead - match.size;
        }
        changes += match.changes;
    }
    return changes >= LEAST_CHANGES;
}

static gboolean add_pair(ExeModel *model, Segment *segment, const DeltaInput *old,
                         const DeltaInput *new, DeltaRange file, GError **error)
{
    ExePair pair = {0};
    if (!read_image(new, file, &pair.new, error))
        return FALSE;
    clip_to_segment(&pair.new, segment);
    guint origin = 0;
    if (!pair.new.section_count || !find_origin(&pair, segment->matches, old, &origin))
        return TRUE;
    if (!read_image(old, file_range(old, origin), &pair.old, error))
        return FALSE;
    if (!pair.old.section_count)
        return TRUE;
    if (!exe_match_table(segment, &pair, old, error))
        return FALSE;
    if (pair.old.format == EXE_ELF && pair.new.table.size)
        pair.origin = (Origin){pair.old.table.address, pair.old.table.size,
                               pair.new.table.address - pair.old.table.address};
    pair.moves = g_array_new(FALSE, FALSE, sizeof(ExeMove));
    g_array_append_val(model->pairs, pair);
    return exe_learn(&pair, model->masks->data, segment, old, error);
}

static ExeModel *build_model(Segment *segment, const DeltaInput *old, const DeltaInput *new,
                             GError **error)
{
    g_autoptr(ExeModel) model = exe_model_new(segment->size);
    for (guint i = file_at(new, segment->offset);
         i < file_count(new) && model->pairs->len < EXE_MAX_PAIRS; i++) {
        DeltaRange file = file_range(new, i);
        if (file.offset >= segment->offset + segment->size)
            break;
        guint64 at = file.offset - segment->offset;
        if (file.offset >= segment->offset &&
            !exe_has_magic(segment->data + at, segment->size - at))
            continue;
        if (!add_pair(model, segment, old, new, file, error))
            return NULL;
    }
    return g_steal_pointer(&model);
}

/* On a trial copy of the segment. Leaves *better NULL unless prediction beats `plain`. */
static gboolean try_prediction(Segment *trial, const DeltaInput *old, const DeltaInput *new,
                               const Edits *plain, Edits **better, GError **error)
{
    g_autoptr(ExeModel) model = build_model(trial, old, new, error);
    if (!model)
        return FALSE;
    g_autoptr(GByteArray) header = g_byte_array_new();
    exe_model_write(model, header);
    if (!model->pairs->len || header->len > EXE_MAX_HEADER)
        return TRUE;

    g_auto(Predictor) predictor = exe_predictor_new(model, trial->matches);
    MatchSources sources = {old, trial->matches, &predictor};
    g_autoptr(Edits) predicted = edits_new(&sources, trial->data, trial->size, error);
    if (!predicted)
        return FALSE;
    if (edits_beat(predicted, stream_estimate(header), plain)) {
        stream_put(trial->payload, header, MATTER_NUMBERS, FALSE);
        *better = g_steal_pointer(&predicted);
    }
    return TRUE;
}

gboolean exe_improve(Segment *segment, const DeltaInput *old, const DeltaInput *new, Edits **edits,
                     GError **error)
{
    Segment trial = *segment;
    trial.matches = g_array_ref(segment->matches);
    Edits *better = NULL;
    gboolean tried = try_prediction(&trial, old, new, *edits, &better, error);
    g_array_unref(better ? segment->matches : trial.matches);
    if (!better)
        return tried;

    segment->matches = trial.matches;
    segment->info.kind = KIND_X86_64;
    segment->info.uses |= USES_X86_64;
    segment->info.work += segment->size / 500;
    edits_free(*edits);
    *edits = better;
    return TRUE;
}
