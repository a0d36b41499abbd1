#include "lang/words.h"

#include <string.h>

#include "base/arithmetic.h"
#include "lang/context.h"

typedef struct word_group {
    const char *spellings; /* parted by spaces */
    int id;
    uint32_t traits;
    shoal_type type;
    uint32_t uses;
} word_group;

static const word_group punctuators[] = {
    {"->", .id = ID_ARROW},   {"::", .id = ID_SCOPE},       {"...", .id = ID_ELLIPSIS},
    {"##", .id = ID_PASTE},   {"++ --", .id = ID_STEP},     {"<<", .id = ID_SHIFT_LEFT},
    {"<=", .id = ID_AT_MOST}, {">>", .id = ID_SHIFT_RIGHT}, {">=", .id = ID_AT_LEAST},
    {"==", .id = ID_EQUAL},   {"!=", .id = ID_UNEQUAL},     {"&&", .id = ID_AND},
    {"||", .id = ID_OR},
};

static const word_group names[] = {
    {"const", .traits = IS_CONST},
    {"constexpr", .traits = IS_CONSTEXPR},
    {"volatile", .traits = IS_VOLATILE},
    {"restrict __restrict __restrict__", .traits = IS_RESTRICT},
    {"static", .traits = IS_STATIC},
    {"extern", .traits = IS_EXTERN},
    {"typedef", .traits = IS_TYPEDEF},
    {"register", .traits = IS_REGISTER},
    {"inline __inline __inline__", .traits = IS_INLINE},
    {"__forceinline__", .traits = IS_FORCEINLINE},
    {"__noinline__", .traits = IS_NOINLINE},
    {"__global__ __simt_vf__", .traits = IS_KERNEL},
    {"__device__ __managed__ __simt_callee__", .traits = IS_DEVICE},
    {"__host__", .traits = IS_HOST},
    {"__aicore__", .traits = IS_AICORE},
    {"__shared__", .traits = IS_SHARED},
    {"__constant__", .traits = IS_CONSTANT},
    {"__gm__", .traits = IS_GM},
    {"__ubuf__", .traits = IS_UBUF},
    {"__shoal_native__", .traits = IS_NATIVE},
    {"__attribute__ __align__ alignas _Alignas __cluster_dims__", .traits = IS_ATTRIBUTE},
    {"__launch_bounds__", ID_LAUNCH_BOUNDS, .traits = IS_ATTRIBUTE},

    {"void", ID_VOID, .traits = IS_TYPE_KEYWORD},
    {"auto __auto_type", ID_AUTO, .traits = IS_TYPE_KEYWORD},
    {"bool", ID_BOOL, IS_TYPE_KEYWORD, .type = SHOAL_U8},
    {"char", .traits = IS_TYPE_KEYWORD, .type = SHOAL_I8},
    {"short", .traits = IS_TYPE_KEYWORD, .type = SHOAL_I16},
    {"int signed", ID_INT, IS_TYPE_KEYWORD, .type = SHOAL_I32},
    {"unsigned", ID_UNSIGNED, IS_TYPE_KEYWORD, .type = SHOAL_I32},
    {"long", ID_LONG, IS_TYPE_KEYWORD, .type = SHOAL_I64},
    {"float", .traits = IS_TYPE_KEYWORD, .type = SHOAL_F32},
    {"double", .traits = IS_TYPE_KEYWORD, .type = SHOAL_F64, .uses = SHOAL_USES_F64},
    {"uint8_t", .traits = IS_TYPE_NAME, .type = SHOAL_U8},
    {"int8_t", .traits = IS_TYPE_NAME, .type = SHOAL_I8},
    {"uint16_t", .traits = IS_TYPE_NAME, .type = SHOAL_U16},
    {"int16_t", .traits = IS_TYPE_NAME, .type = SHOAL_I16},
    {"uint32_t uint", .traits = IS_TYPE_NAME, .type = SHOAL_U32},
    {"int32_t", .traits = IS_TYPE_NAME, .type = SHOAL_I32},
    {"uint64_t size_t uintptr_t", .traits = IS_TYPE_NAME, .type = SHOAL_U64},
    {"int64_t ptrdiff_t intptr_t", .traits = IS_TYPE_NAME, .type = SHOAL_I64},
    {"__half", .type = SHOAL_F16},
    {"__nv_bfloat16", .type = SHOAL_BF16},
    {"shoal_tile_ticket", .traits = IS_TYPE_NAME},

    {"enum", ID_ENUM, .traits = IS_KEYWORD},
    {"struct union", ID_STRUCT, .traits = IS_KEYWORD},
    {"typeof __typeof__ decltype", ID_TYPEOF, .traits = IS_KEYWORD},
    {"sizeof alignof _Alignof __alignof__", ID_SIZEOF, .traits = IS_KEYWORD},
    {"true", ID_TRUE, .traits = IS_KEYWORD},
    {"false", ID_FALSE, .traits = IS_KEYWORD},
    {"NULL nullptr", ID_NULL, .traits = IS_KEYWORD},
    {"if", ID_IF, .traits = IS_KEYWORD},
    {"else", ID_ELSE, .traits = IS_KEYWORD},
    {"for", ID_FOR, .traits = IS_KEYWORD},
    {"while switch", ID_LOOP, .traits = IS_KEYWORD},
    {"return", ID_RETURN, .traits = IS_KEYWORD},
    {"do goto case default break continue", .traits = IS_KEYWORD},
    {"static_assert _Static_assert", ID_ASSERT, .traits = IS_KEYWORD},
    {"asm __asm__ __asm", ID_ASM, .traits = IS_KEYWORD},
    {"template", .id = ID_TEMPLATE},
    {"namespace", .id = ID_NAMESPACE},
    {"operator", .id = ID_OPERATOR},
    {"new delete", .id = ID_CXX},
    {"class", .id = ID_CLASS},
    {"typename", .id = ID_TYPENAME},
    {"using", .id = ID_USING},
    {"public protected", .id = ID_ACCESS},
    {"static_cast reinterpret_cast const_cast", ID_CXX_CAST, .traits = IS_KEYWORD},
    {"_Pragma", .id = ID_PRAGMA},
    {"defined", .id = ID_DEFINED},
    {"__LINE__", .id = ID_LINE},
    {"__FILE__", .id = ID_FILE},
    {"__COUNTER__", .id = ID_COUNTER},

    {"threadIdx blockIdx blockDim gridDim", .id = ID_POSITION},
    {"cout cerr endl ostream throw malloc calloc exit fprintf FILE rand checkCudaErrors",
     .id = ID_HOST_ONLY},
    {"tex1D tex2D tex3D tex1Dfetch tex1DLayered tex2DLayered texCubemap tex2DLod surf1Dread "
     "surf1Dwrite surf2Dread surf2Dwrite surf3Dread surf3Dwrite cudaTextureObject_t "
     "cudaSurfaceObject_t",
     .id = ID_TEXTURE},
    {"cub thrust nvcuda wmma cutlass cute", .id = ID_LIBRARY},
    {"curandState curandState_t curandStateXORWOW curandStateXORWOW_t curandStatePhilox4_32_10 "
     "curandStatePhilox4_32_10_t curandStateMRG32k3a curandStateMRG32k3a_t curandStateMtgp32 "
     "curandStateMtgp32_t curandStateSobol32 curandStateSobol32_t curandStateSobol64 "
     "curandStateSobol64_t curandStateScrambledSobol32 curandStateScrambledSobol32_t "
     "curandStateScrambledSobol64 curandStateScrambledSobol64_t curandDirectionVectors32_t "
     "curandDirectionVectors64_t curandDiscreteDistribution_t curand_init curand_uniform "
     "curand_normal curand_discrete curand_discrete4 "
     "BlockAdjacentDifference BlockDiscontinuity BlockHistogram BlockRadixRank "
     "BlockRunLengthDecode BlockShuffle WarpExchange WarpLoad WarpMergeSort WarpStore ThreadLoad "
     "ThreadStore ThreadReduce CacheModifiedInputIterator CacheModifiedOutputIterator",
     .id = ID_LIBRARY_PART},
    {"printf", .id = ID_PRINTF},
    {"atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc atomicDec atomicCAS atomicAnd "
     "atomicOr atomicXor",
     .id = ID_ATOMIC},
    {"SHOAL_FOR", ID_SHOAL_FOR, IS_KEYWORD, .uses = SHOAL_USES_FOR},
    {"__syncthreads shoal_tile_copy "
     "shoal_tile_copy_async shoal_tile_wait",
     .uses = SHOAL_USES_BARRIER},
    {"__shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync __ballot_sync __any_sync "
     "__all_sync __syncwarp __activemask",
     .uses = SHOAL_USES_WARPS},
    {"sqrt rsqrt cbrt exp exp2 exp10 expm1 log log2 log10 log1p logb sin cos tan asin acos atan "
     "sinh "
     "cosh tanh asinh acosh atanh erf erfc tgamma lgamma floor ceil trunc round rint fabs",
     .id = ID_MATHS_OF_ONE},
    {"isnan isinf isfinite signbit", .id = ID_CLASSIFIES},
    {"pow atan2 fmod fmin fmax fdim hypot copysign remainder nextafter", .id = ID_MATHS_OF_TWO},
    {"half local global constant private generic kernel read_only write_only read_write uniform "
     "pipe vec_step image1d_t image2d_t image3d_t sampler_t event_t queue_t MAXFLOAT",
     .id = ID_RESERVED},
};

static lang_word **bucket_of(const lang_context *context, const char *text, size_t length)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * GOLDEN_RATIO;
    return &context->buckets[(hash >> 32) & (context->bucket_count - 1)];
}

static void add_buckets(lang_context *context)
{
    lang_word **old = context->buckets;
    size_t old_count = context->bucket_count;
    context->bucket_count = old_count ? 4 * old_count : 1024;
    context->buckets = NEW_ARRAY(context, lang_word *, context->bucket_count);
    for (size_t i = 0; i < old_count; i++) {
        while (old[i]) {
            lang_word *word = old[i];
            lang_word **bucket = bucket_of(context, word->text, word->length);
            old[i] = word->next;
            word->next = *bucket;
            *bucket = word;
        }
    }
}

lang_word *shoal_lang_intern(lang_context *context, lang_kind kind, const char *text, size_t length)
{
    if (context->word_count == context->bucket_count)
        add_buckets(context);
    lang_word **bucket = bucket_of(context, text, length);
    for (lang_word *word = *bucket; word; word = word->next) {
        spend(context, 1 + length / BYTES_A_STEP);
        if (word->length == length && memcmp(word->text, text, length) == 0)
            return word;
    }
    lang_word *word = NEW(context, lang_word);
    *word = (lang_word){shoal_lang_copy(context, text, length), length, *bucket, .kind = kind};
    if (kind == KIND_PUNCTUATOR && length == 1)
        word->id = (unsigned char)text[0];
    context->word_count++;
    return *bucket = word;
}

lang_word *shoal_lang_name(lang_context *context, const char *text)
{
    return shoal_lang_intern(context, KIND_NAME, text, strlen(text));
}

void shoal_lang_forget_macros(lang_context *context)
{
    for (size_t i = 0; i < context->bucket_count; i++)
        for (lang_word *word = context->buckets[i]; word; word = word->next)
            word->macro = NULL;
}

static void learn_group(lang_context *context, lang_kind kind, const word_group *group)
{
    for (const char *at = group->spellings; *at; at += *at == ' ') {
        size_t length = strcspn(at, " ");
        lang_word *word = shoal_lang_intern(context, kind, at, length);
        word->id = group->id;
        word->traits = group->traits;
        word->type = group->type;
        word->uses = group->uses;
        at += length;
    }
}

void shoal_lang_learn_words(lang_context *context)
{
    context->nothing = shoal_lang_intern(context, KIND_END, "", 0);
    for (size_t i = 0; i < COUNT_OF(punctuators); i++)
        learn_group(context, KIND_PUNCTUATOR, &punctuators[i]);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        learn_group(context, KIND_NAME, &names[i]);
}
