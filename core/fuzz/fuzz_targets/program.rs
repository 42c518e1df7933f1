//! A vector program that passes the check stays within its sources, each of which is an allocation of its own.
//!
//! The first four bytes are three sizes and a number of rows. The rest is the program.

#![no_main]

use ferrecs::kernels::program::Program;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&[uniform, first, second, rows], text)) = input.split_first_chunk() else { return };
    let (sizes, rows) = ([uniform, first, second].map(|size| u32::from(size % 48)), usize::from(rows) * 2);
    if let Ok(program) = Program::new(&String::from_utf8_lossy(text), &sizes) {
        let mut memory = [(0, 1), (1, rows), (2, rows)].map(|(source, count)| vec![1; sizes[source] as usize * count]);
        let sources = memory.each_mut().map(|bytes| bytes.as_mut_ptr());
        // SAFETY: the vectors are distinct, and hold one uniform and `rows` values of the sizes that were checked.
        assert!(unsafe { program.run(&sources, rows) } <= rows);
        assert!(memory[0].iter().all(|&byte| byte == 1));
    }
});
