/* Applies a KIND_X86_64 segment, predicting the references in copied code. */
#pragma once

#include "delta/encode/edits_decoder.h"
#include "delta/transform/exe/model.h"

MUST_CHECK gboolean exe_apply(EditsDecoder *decoder, Wire payload, const DeltaJob *job,
                              GError **error);

/* For one run over a segment's matches in ascending order. The arguments must outlive it. */
Predictor exe_predictor_new(const ExeModel *model, const GArray *matches);
void exe_predictor_clear(Predictor *predictor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Predictor, exe_predictor_clear)
