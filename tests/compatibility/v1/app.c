/* Reads a digit. */
#include <stdio.h>
#include <tenon/tenon.h>

int main(void) {
  tenon_error* error = NULL;
  tenon_host* host = NULL;
  tenon_model* model = NULL;
  tenon_session* session = NULL;
  tenon_tensor* images = NULL;
  tenon_tensor* result = NULL; /* a run fills in an output that is NULL */

  tenon_status status = tenon_host_create(NULL, &host, &error);
  if (status == TENON_OK) status = tenon_model_load("digits.onnx", NULL, &model, &error);
  if (status == TENON_OK) status = tenon_session_create(host, model, NULL, &session, &error);
  if (status == TENON_OK) status = tenon_tensor_load("images.npy", &images, &error);
  const tenon_input input = {"images", images};
  if (status == TENON_OK) status = tenon_session_run(session, &input, 1, &result, 1, NULL, &error);

  if (status == TENON_OK) {
    const float* chances = (const float*)tenon_tensor_data(result) + (tenon_tensor_shape(result).dims[0] - 1) * 10;
    int best = 0;
    for (int digit = 1; digit < 10; ++digit) {
      if (chances[digit] > chances[best]) best = digit;
    }
    printf("The last image is a %d\n", best);
  } else {
    fprintf(stderr, "%s\n", tenon_error_message(error));
  }

  /* In any order. NULL is fine. */
  tenon_error_release(error);
  tenon_host_release(host);
  tenon_model_release(model);
  tenon_session_release(session);
  tenon_tensor_release(images);
  tenon_tensor_release(result);
  return status == TENON_OK ? 0 : 1;
}
