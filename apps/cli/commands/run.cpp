#include <iostream>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "output_folder.hpp"
#include "report.hpp"
#include "setup.hpp"
#include "terminal.hpp"

namespace tenon::cli {

void run(const Arguments& arguments) {
  const Host host = make_host(arguments);
  const Model model = load_model(host, arguments);
  std::optional<Progress> progress("Preparing the model");
  const Session session = make_session(host, model, arguments);
  const InputFiles inputs(arguments, model);
  progress->set("Running");
  const Outputs all = inputs.run(session);
  const BackendCounts counts = nodes_by_backend(session.nodes());
  progress->set("Timing the devices");
  session.settle();
  progress.reset();

  std::vector<tenon_port> ports;
  std::vector<Tensor> outputs;
  for (size_t i = 0; i < all.size(); ++i) {
    if (!all[i]) continue;
    ports.push_back(*tenon_model_output(model.get(), i));
    outputs.push_back(all[i]);
  }
  const std::vector<std::string> files = write_outputs(arguments.output_dir, arguments.format, ports, outputs);
  Json listed = Json::array();
  std::vector<Row> table{{"OUTPUT", "TYPE", "FILE"}};
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Tensor& output = outputs[i];
    const std::vector<int64_t> dims(output.dims().begin(), output.dims().end());
    listed.push_back(
        {{"name", ports[i].name}, {"dtype", tenon_dtype_name(output.dtype())}, {"shape", dims}, {"file", files[i]}});
    table.push_back({ports[i].name, type_text(output.dtype(), tenon_tensor_shape(output.get())),
                     text_of(path_of(arguments.output_dir) / files[i])});
  }
  if (arguments.json) return print_json({{"outputs", listed}, {"nodes_by_backend", counts}});
  print_table(table);
  std::cout << "\nNodes: " << counts_text(counts) << '\n';
}

}  // namespace tenon::cli
