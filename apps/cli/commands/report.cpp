#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "commands/commands.hpp"
#include "comparison.hpp"
#include "output_folder.hpp"
#include "setup.hpp"
#include "terminal.hpp"
#include "toolkit/privacy.hpp"

namespace tenon::cli {
namespace {

template <class Change>
void change_texts(Json& json, const Change& change) {
  if (json.is_string()) json = change(json.get<std::string>());
  if (!json.is_structured()) return;
  for (Json& part : json) change_texts(part, change);
}

// What an app's session would make of the devices.
Json trials_of(const Host& host, const Model& model, const RunInputs& inputs) {
  const Progress progress("Trying the devices");
  const Session session(host, model);
  inputs.run(session);
  session.settle();
  return Json::parse(session.nodes().explain())["trials"];
}

// A bad input is the user's to mend, so its error is of a kind that no report takes in.
RunInputs inputs_for(const Arguments& arguments, const Model& model) try {
  return {arguments, model, toolkit::Missing::kMadeUp};
} catch (const UsageError&) {
  throw;
} catch (const Error& error) {
  throw std::runtime_error(error.what());
}

// A model that fails is what the report is for, so an error goes into it.
Json model_json(const Host& host, const Arguments& arguments) {
  Json json = Json::object();
  try {
    const Model model = load_model(host, arguments);
    json = {{"opset", model.opset()}, {"nodes", model.node_count()}};
    const RunInputs inputs = inputs_for(arguments, model);
    for (const Json& input : inputs.json())
      json["inputs"].push_back({{"dtype", input["dtype"]}, {"shape", input["shape"]}, {"made_up", input["made_up"]}});
    std::set<std::string> unsupported;
    for (const tenon_node_report& node : preview_nodes(host, model)) {
      if (node.place == TENON_NODE_UNSUPPORTED) unsupported.insert(node.op);
    }
    json["unsupported"] = unsupported;
    json["comparison"] = comparison_json(compare_as_asked(arguments, model, inputs), arguments);
    for (Json& result : json["comparison"]["results"]) {
      result.erase("output");
      if (result["first_node"].is_object()) result["first_node"].erase("name");
    }
    json["trials"] = trials_of(host, model, inputs);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    if (json.empty() && error.status() != TENON_INVALID && error.status() != TENON_UNSUPPORTED) throw;
    print_notice(std::string("warning: ") + error.what());
    // Further lines tell of the inputs' files and values.
    const std::string text = error.what();
    json["error"] = text.substr(0, std::min(text.find("\nInput "), text.find(" (from ")));
  }
  change_texts(json, [name = model_name(arguments)](const std::string& text) {
    const std::string file = text_of(path_of(name).filename());
    std::string rest = text;
    for (const std::string& spelling : {name, file}) {
      for (const char* after : {":", " now"}) boost::replace_all(rest, spelling + after, std::string("MODEL") + after);
    }
    return toolkit::without_model_data(rest);
  });
  return json;
}

}  // namespace

void report(const Arguments& arguments) {
  // The config is the one that an app gets, without what a command adds to it for a model.
  Arguments plain = arguments;
  plain.model.clear();
  const Host host = make_host(plain, TENON_SCAN_AFRESH);
  std::optional<Progress> progress("Looking for devices");
  const DeviceList devices = host.devices();
  Json json{{"tenon", tenon_version()},
            {"devices", Json::parse(devices.report())["devices"]},
            {"ranking", Json::parse(devices.explain())["devices"]},
            {"config", Json::array()}};
  const Json flags = Json::parse(host.flags())["flags"];
  for (const Json& flag : flags)
    json["config"].push_back({{"name", flag["name"]}, {"value", flag["value"]}, {"set_by", flag["set_by"]}});
  progress.reset();
  if (!arguments.model.empty()) json["model"] = model_json(host, arguments);
  change_texts(json, toolkit::without_user);
  write_whole(arguments.report_file, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  if (arguments.json) return print_json({{"file", arguments.report_file}});
  print_line("Wrote " + arguments.report_file + ", with this machine's devices, drivers and config" +
             (arguments.model.empty() ? ".\nName a model to add how each device does with it."
                                      : ", and how each device does with the model.\nIt has none of the model's "
                                        "weights or names, and none of your inputs."));
}

}  // namespace tenon::cli
