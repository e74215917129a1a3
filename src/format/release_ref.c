#include "format/release_ref.h"

ReleaseRef release_ref_read(Fields *in, const json_t *object)
{
    ReleaseRef release = {0};
    release.version = field_name(in, object, "version", NAME_VERSION, FIELD_REQUIRED);
    release.serial = field_number(in, object, "serial", FIELD_MAX_NUMBER, FIELD_REQUIRED);
    release.date = field_time(in, object, "date", FIELD_OPTIONAL);
    release.manifest = field_digest(in, object, "manifest", FIELD_REQUIRED);
    release.record = field_blob(in, object, "record", FIELD_REQUIRED);
    release.withdrawn = field_flag(in, object, "withdrawn");
    return release;
}

void release_ref_put(json_t *object, const ReleaseRef *release)
{
    field_put_text(object, "version", release->version);
    field_put_number(object, "serial", release->serial);
    field_put_time(object, "date", release->date);
    field_put_digest(object, "manifest", &release->manifest);
    field_put_blob(object, "record", &release->record);
    field_put_flag(object, "withdrawn", release->withdrawn);
}

ReleaseRef release_ref_copy(const ReleaseRef *release)
{
    ReleaseRef copy = *release;
    copy.version = g_strdup(release->version);
    copy.record = blob_copy(&release->record);
    return copy;
}

void release_ref_clear(ReleaseRef *release)
{
    g_free(release->version);
    blob_clear(&release->record);
    *release = (ReleaseRef){0};
}
