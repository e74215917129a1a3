#include "fetch/decrypt.h"

typedef struct {
    const RepoSource *stored;
    Cipher cipher;
} Decryption;

struct Decryptor {
    Decryption once, kept;
    RepoSource source, keeping;
};

typedef struct {
    const Cipher *cipher;
    const Piece *pieces;
    SourceDeliver deliver;
    gpointer user;
} PlainDelivery;

Piece piece_as_encrypted(const Piece *piece)
{
    Piece stored = *piece;
    stored.size += CIPHER_OVERHEAD;
    return stored;
}

static gboolean deliver_plain(gpointer user, guint index, const guint8 *data, GError **error)
{
    const PlainDelivery *delivery = user;
    guint32 size = delivery->pieces[index].size;
    g_autofree guint8 *plain = g_malloc(size);
    return cipher_decrypt_into(delivery->cipher, data, size, plain, error) &&
           delivery->deliver(delivery->user, index, plain, error);
}

static gboolean fetch(gpointer self, const char *path, const Piece *pieces, guint count,
                      SourceDeliver deliver, gpointer user, Progress *progress, GError **error)
{
    const Decryption *decryption = self;
    g_autofree Piece *stored = g_new(Piece, count);
    for (guint i = 0; i < count; i++) {
        stored[i] = piece_as_encrypted(&pieces[i]);
        if (i && stored[i].offset < (guint64)stored[i - 1].offset + stored[i - 1].size)
            return fail(error, FAIL_DAMAGED,
                        _("The published release is damaged: its documents contradict each other "
                          "or pass their size limits. Tell the game's developers."));
    }
    return decryption->stored->fetch(decryption->stored->self, path, stored, count, deliver_plain,
                                     &(PlainDelivery){&decryption->cipher, pieces, deliver, user},
                                     progress, error);
}

static guint64 held(gpointer self, const Piece *piece)
{
    const RepoSource *source = ((const Decryption *)self)->stored;
    Piece stored = piece_as_encrypted(piece);
    guint64 bytes = source->held ? source->held(source->self, &stored) : 0;
    return MIN(bytes, piece->size);
}

static SourceLink link_of(gpointer self)
{
    return source_link(((const Decryption *)self)->stored);
}

Decryptor *decryptor_new(const RepoSource *stored, const Secret *secret)
{
    Decryptor *decryptor = g_new0(Decryptor, 1);
    decryptor->once.stored = stored;
    if (!secret)
        return decryptor;
    decryptor->once.cipher = cipher_of(secret);
    decryptor->kept = (Decryption){source_keeping(stored), decryptor->once.cipher};
    decryptor->source = (RepoSource){fetch, &decryptor->once, &decryptor->keeping, held, link_of};
    decryptor->keeping = (RepoSource){fetch, &decryptor->kept, .link = link_of};
    return decryptor;
}

void decryptor_free(Decryptor *decryptor)
{
    g_free(decryptor);
}

const RepoSource *decryptor_source(const Decryptor *decryptor)
{
    return decryptor->source.fetch ? &decryptor->source : decryptor->once.stored;
}
