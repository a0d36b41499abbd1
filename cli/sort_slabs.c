/* shoal sort, on many lanes that don't fit the budget together. A slab is the least stretch of the
 * file that has whole lanes, such as a row of a matrix. Slabs pass through memory in batches. */
#include <unistd.h>

#include "diagnostics.h"
#include "io/array.h"
#include "io/batch.h"
#include "io/memory.h"
#include "sort_array.h"

typedef struct slab_job {
    const array_job *job;
    io_input *input;
    io_output *output;
    lanes whole;
    size_t start; /* of the items in the input */
    size_t batch_bytes;
    size_t checked_lanes;
    size_t position; /* of a descent in the next lane, or 0 */
    io_pass pass;
} slab_job;

/* A batch's count is that of its lanes. */
static bool read_slabs(void *context, io_batch *batch, io_error *error)
{
    slab_job *own = context;
    if (!read_items(own->job, own->input, own->start, own->batch_bytes, batch, error))
        return false;
    batch->count /= own->whole.length;
    own->pass.progress.done += batch->size;
    return true;
}

static bool check_slabs(slab_job *own, lanes *all, io_error *error)
{
    size_t lane = 0;
    size_t position = 0;
    if (own->position > 0)
        return true;
    if (!lanes_gather(all, error) || !find_disorder(own->job, all, &lane, &position, error))
        return false;
    own->checked_lanes += lane;
    own->position = lane < all->count ? position : 0;
    return true;
}

static bool work_on_slabs(void *context, io_batch *batch, io_error *error)
{
    slab_job *own = context;
    lanes all = own->whole;
    all.items = batch->data;
    all.count = batch->count;
    const bool succeeded =
        own->output != NULL ? make_output(own->job, &all, error) : check_slabs(own, &all, error);
    batch->data = all.items;
    batch->size = all.count * all.length * all.item_size;
    return succeeded;
}

static bool write_slabs(void *context, io_batch *batch, io_error *error)
{
    const slab_job *own = context;
    return own->output == NULL || io_output_write(own->output, batch->data, batch->size, error);
}

/* Output starts before the input has ended, so a file's size is checked first. */
static bool check_file_size(const slab_job *own, io_error *error)
{
    const io_input *input = own->input;
    const off_t position = lseek(input->descriptor, 0, SEEK_CUR);
    return position < 0 || (size_t)position > input->expected_size || input->expected_size == 0 ||
           io_check_npy_size(input->name, own->start, input->expected_size - (size_t)position,
                             own->pass.progress.total, error);
}

int sort_slabs(const array_job *job, size_t batch_slabs, io_input *input, io_output *output)
{
    io_keep_memory_tight();
    const lanes whole = lanes_along(&job->layout, job->axis, NULL, job->item_size, job->file);
    slab_job own = {
        job,
        input,
        output,
        whole,
        input->offset,
        batch_slabs * whole.interleaved * whole.length * whole.item_size,
        .pass = {.stages = {{read_slabs, &own}, {work_on_slabs, &own}, {write_slabs, &own}},
                 .progress = {"sorting", 0, job->layout.count * job->item_size, 0}}};
    io_error error;
    if (!check_file_size(&own, &error) ||
        (output != NULL && !write_array_header(job, whole.count, whole.length, output, &error)) ||
        !io_run_pass(&own.pass, &job->asked->budget, &error))
        return fail_io(&error);
    return own.position > 0 ? report_disorder(job, own.checked_lanes, own.position) : EXIT_DONE;
}
