/* What the steps of an assembly share. */
#pragma once

#include "fetch/assembly.h"
#include "fetch/output.h"

struct Assembly {
    const RepoSource *source;
    const Manifest *manifest;
    Layout *layout;       /* the manifest's whole space */
    Output *outputs;      /* one for each content of the layout */
    DeltaProofs *proofs;  /* or NULL */
    gboolean patched;     /* a patch has made some of what the outputs hold */
    AssemblyWatch *watch; /* or NULL */
    GMutex mutex;         /* for Writers */
};

/* For a content of any layout of the manifest. */
Output *assembly_output(const Assembly *assembly, const Content *content);
/* Asks the watch, if there is one. */
gboolean assembly_goes_on(const Assembly *assembly);
void assembly_begin_pass(Assembly *assembly);
Writer assembly_writer(Assembly *assembly, Progress *progress);
