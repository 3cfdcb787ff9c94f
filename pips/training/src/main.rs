//! `train-pips FILE [STEPS]` remakes the weights of the network that reads dice.

use std::error::Error;

use brikscope_pips_training::{Progress, train};

const SEED: u64 = 1;
const STEPS: u32 = 11_000;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().ok_or("usage: train-pips FILE [STEPS]")?;
    let steps = arguments.next().map_or(Ok(STEPS), |steps| steps.parse())?;
    let network = train(SEED, steps, |Progress { step, loss, read }| {
        println!("step {step} of {steps}: loss {loss:.3}, {:.1}% of faces read", 100.0 * read);
    });
    Ok(std::fs::write(file, network.to_bytes())?)
}
