//! An app of the crate `ort`. Usage: app DIGITS_MODEL RAW_IMAGES
use ort::memory::MemoryInfo;
use ort::session::{builder::GraphOptimizationLevel, RunOptions, Session};
use ort::value::Tensor;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<String> = std::env::args().collect();
    let bytes = std::fs::read(&words[2])?;
    let pixels: Vec<f32> = bytes.chunks(4).map(|b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])).collect();
    let images = Tensor::from_array(([pixels.len() / 64, 1, 8, 8], pixels))?;

    let environment = ort::init().build()?;
    let mut session = Session::builder(&environment)?
        .with_optimization_level(GraphOptimizationLevel::Level3)?
        .with_intra_threads(2)?
        .commit_from_file(&words[1])?;
    println!("{:?}", session.run(ort::inputs![&images])?[0].try_extract_tensor::<f32>()?.1);

    let mut binding = session.create_binding()?;
    binding.bind_input("images", &images.clone())?; // the crate clones by running a model in the ORT format
    binding.bind_output_to_device(session.outputs()[0].name(), &MemoryInfo::default())?;
    println!("{:?}", session.run_binding(&binding)?[0].try_extract_tensor::<f32>()?.1);

    for port in session.inputs().iter().chain(session.outputs()) {
        println!("{} {}", port.name(), port.dtype());
    }
    println!("{:?}", session.metadata()?.producer());
    let options = RunOptions::new()?;
    options.terminate()?;
    println!("{:?}", session.run_with_options(ort::inputs![&images], &options).err().map(|error| error.to_string()));
    Ok(())
}
