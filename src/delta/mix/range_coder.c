#include "delta/mix/range_coder.h"

RangeCoder range_encoder(GByteArray *out)
{
    return (RangeCoder){.high = G_MAXUINT32, .out = out};
}

RangeCoder range_decoder(Wire in)
{
    RangeCoder coder = {.in = in};
    for (guint i = 0; i < sizeof coder.code; i++)
        range_coder_shift(&coder);
    return coder;
}

void range_coder_shift(RangeCoder *coder)
{
    if (coder->out) {
        g_byte_array_append(coder->out, &(guint8){(guint8)(coder->low >> 24)}, 1);
    } else {
        const guint8 *byte = wire_bytes(&coder->in, 1);
        coder->code = coder->code << 8 | (byte ? *byte : 0);
    }
    coder->low <<= 8;
    coder->high = coder->high << 8 | 0xff;
}

gboolean range_coder_finish(RangeCoder *coder)
{
    for (guint i = 0; coder->out && i < sizeof coder->code; i++)
        range_coder_shift(coder);
    return !coder->in.bad && !wire_left(&coder->in);
}
