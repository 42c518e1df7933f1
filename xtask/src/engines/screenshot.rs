//! Runs the MonoGame sample in a window, and checks that the frame it saves shows a galaxy.

use std::io::Cursor;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use crate::dotnet::Dotnet;

const GAME: &str = "MonoGame/bin/Debug/net10.0/Galaxy.dll";

/// Has the game save its frame in `file`.
pub fn take_and_check(sh: &Shell, dotnet: &Dotnet, file: &Path) -> Result<()> {
    sh.remove_path(file)?;
    let game = super::windowed(sh, &dotnet.executable())?.arg(GAME);
    let printed = game.arg("--screenshot").arg(file).read()?;
    ensure!(printed.contains("Drew 100000 sprites"), "the game should draw 100000 sprites, but it printed:\n{printed}");
    check(&Picture::decode(sh.read_binary_file(file)?)?).with_context(|| format!("{} is wrong", file.display()))?;
    println!("MonoGame drew a galaxy of 100000 sprites: {}", file.display());
    Ok(())
}

/// The stars start spread evenly over the window, so only running systems give it a core and dark corners.
fn check(picture: &Picture) -> Result<()> {
    let [red, _, blue] = picture.mean(47..53, 46..54);
    ensure!(red > 200 && red >= blue, "the core is not bright and warm: red {red}, blue {blue}");
    for columns in [15..30, 70..85] {
        let [red, _, blue] = picture.mean(columns, 35..65);
        ensure!(blue > 40 && blue > red + 10, "the arms are not blue: red {red}, blue {blue}");
    }
    for (columns, rows) in [(0..10, 0..10), (90..100, 90..100)] {
        let [_, _, blue] = picture.mean(columns, rows);
        ensure!(blue < 30, "a corner is not dark: blue {blue}");
    }
    Ok(())
}

struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn decode(file: Vec<u8>) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().context("the picture is too large")?];
        let frame = reader.next_frame(&mut bytes)?;
        let pixels = bytes.chunks(frame.color_type.samples()).map(|pixel| pixel.first_chunk().copied());
        Ok(Self { width: frame.width as usize, pixels: pixels.collect::<Option<_>>().context("the picture is grey")? })
    }

    /// The mean colour of a rectangle that is given in hundredths of the width and the height.
    fn mean(&self, columns: Range<usize>, rows: Range<usize>) -> [usize; 3] {
        let scale = |range: Range<usize>, size: usize| range.start * size / 100..range.end * size / 100;
        let (columns, rows) = (scale(columns, self.width), scale(rows, self.pixels.len() / self.width));
        let area: Vec<_> = rows.flat_map(|row| &self.pixels[row * self.width..][columns.clone()]).collect();
        [0, 1, 2].map(|channel| area.iter().map(|pixel| usize::from(pixel[channel])).sum::<usize>() / area.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace;

    #[test]
    fn the_picture_in_the_docs_passes() {
        let file = std::fs::read(workspace::root().join("docs/monogame.png")).unwrap();
        check(&Picture::decode(file).unwrap()).unwrap();
    }

    #[test]
    fn a_window_of_one_colour_fails() {
        for colour in [[4, 5, 16], [60, 70, 120], [255, 255, 255]] {
            assert!(check(&Picture { width: 100, pixels: vec![colour; 100 * 100] }).is_err(), "{colour:?}");
        }
    }
}
