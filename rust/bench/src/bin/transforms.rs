//! Times the NTT and the LDE by 2 of row-major matrices on the CPU, by each of Plonky3's DFTs and by Ringmill's.
//!
//!     RUSTFLAGS=-Ctarget-cpu=native cargo run --release -p ringmill-bench --bin transforms -- [DEVICE [LOG_ROWS]]
//!
//! `RAYON_NUM_THREADS` and `OMP_NUM_THREADS` set the threads of the two. Each gives its rows in whichever order it is
//! quicker at, and works in memory that has been touched, but for what it allocates itself.

use std::time::{Duration, Instant};

use p3_dft::{Radix2Bowers, Radix2DFTSmallBatch, Radix2DitParallel, TwoAdicSubgroupDft};
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_maybe_rayon::prelude::*;
use p3_monty_31::dft::RecursiveDft;
use ringmill_plonky3::{Device, DeviceField, Dft};

/// The least times of the transform and of the extension, and a row of each result.
struct Outcome<F> {
    times: [Duration; 2],
    rows: [Vec<F>; 2],
}

/// It takes the best of three runs, unless a run takes over twice as long as the `leader` does.
fn measure<F: DeviceField>(
    name: &str,
    dft: impl TwoAdicSubgroupDft<F>,
    matrix: &RowMajorMatrix<F>,
    leader: Option<&Outcome<F>>,
) -> Outcome<F> {
    let mut outcome = Outcome { times: [Duration::MAX; 2], rows: [vec![], vec![]] };
    for (which, run) in (0..2).flat_map(|which| (0..3).map(move |run| (which, run))) {
        if run > 0 && leader.is_some_and(|leader| outcome.times[which] > 2 * leader.times[which]) {
            continue;
        }
        let mut values = F::zero_vec(matrix.values.len() << which);
        values.par_chunks_mut(matrix.values.len()).for_each(|half| half.copy_from_slice(&matrix.values));
        values.truncate(matrix.values.len());
        let input = RowMajorMatrix::new(values, matrix.width);
        let start = Instant::now();
        let result = if which == 0 { dft.dft_batch(input) } else { dft.coset_lde_batch(input, 1, F::GENERATOR) };
        outcome.times[which] = outcome.times[which].min(start.elapsed());
        outcome.rows[which] = result.row(result.height() / 3).unwrap().into_iter().collect();
    }
    println!("  {name:20} NTT {:8.1?}   LDE {:8.1?}", outcome.times[0], outcome.times[1]);
    outcome
}

/// `more` measures a DFT that only this field has.
fn compare<F: DeviceField>(
    device: &Device,
    rows: usize,
    width: usize,
    more: impl FnOnce(&RowMajorMatrix<F>, &Outcome<F>) -> Option<Outcome<F>>,
) {
    println!("{}, {rows} x {width}", F::NAME);
    let matrix = RowMajorMatrix::new(F::from_u32(123_456_789).powers().collect_n(rows * width), width);
    let leader = measure("Radix2DitParallel", Radix2DitParallel::default(), &matrix, None);
    let mut peers = vec![
        measure("Radix2DFTSmallBatch", Radix2DFTSmallBatch::default(), &matrix, Some(&leader)),
        measure("Radix2Bowers", Radix2Bowers, &matrix, Some(&leader)),
    ];
    peers.extend(more(&matrix, &leader));
    peers.push(leader);
    let ours = measure("Ringmill", Dft::on(device.clone()), &matrix, None);
    assert!(peers.iter().all(|peer| peer.rows == ours.rows), "the results differ");
    let ratio =
        |which: usize| peers.iter().map(|peer| peer.times[which]).min().unwrap().div_duration_f64(ours.times[which]);
    println!("  {:20} NTT {:8.2}   LDE {:8.2}", "Times as fast", ratio(0), ratio(1));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let device = Device::open(Some(arguments.next().as_deref().unwrap_or("cpu")))?;
    let log_rows = arguments.next().map_or(Ok(20), |text| text.parse::<u32>()).ok().filter(|log| *log <= 23);
    let rows = 1 << log_rows.ok_or("LOG_ROWS must be a number up to 23")?;
    println!("Ringmill is on {}. Plonky3 has {} threads.", device.id(), current_num_threads());
    compare::<KoalaBear>(&device, rows, 128, |matrix, leader| {
        Some(measure("RecursiveDft", RecursiveDft::default(), matrix, Some(leader)))
    });
    compare::<Goldilocks>(&device, rows, 64, |_, _| None);
    Ok(())
}
