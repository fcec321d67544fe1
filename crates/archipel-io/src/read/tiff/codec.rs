//! A block's compression, undone.

use std::io::Read;

use tiff_reader::Ifd;

use super::file::damaged;
use super::image::Image;
use super::predictor::restore_samples;
use super::{lzw, tags};
use crate::read::pixels::Sample;
use crate::{Error, Result};

const LZMA_MEMORY_KIB: u32 = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Codec {
    None,
    Deflate,
    Lzw,
    PackBits,
    Zstd,
    Lzma,
    Fax3,
    Fax4,
    Jpeg,
    Lerc,
}

impl Codec {
    pub fn of(ifd: &Ifd, sample: Sample) -> Result<Self> {
        let is_bilevel = sample == Sample::Packed(1) && ifd.samples_per_pixel() == 1;
        let is_two_dimensional = tags::flags(ifd, tags::T4_OPTIONS) & 1 == 1;
        let name = match ifd.compression() {
            1 => return Ok(Self::None),
            3 if is_bilevel && !is_two_dimensional => return Ok(Self::Fax3),
            4 if is_bilevel => return Ok(Self::Fax4),
            5 => return Ok(Self::Lzw),
            7 if sample == Sample::Unsigned(1) => return Ok(Self::Jpeg),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            34887 if !matches!(sample, Sample::Packed(_)) => return Ok(Self::Lerc),
            34925 => return Ok(Self::Lzma),
            50000 => return Ok(Self::Zstd),
            2..=4 => "this kind of CCITT coding".into(),
            6 | 7 => "this kind of JPEG".into(),
            50001 => "WebP".into(),
            50002 | 52546 => "JPEG XL".into(),
            code => format!("method {code}"),
        };
        Err(Error::unusable(format!(
            "the TIFF is compressed with {name}, which can't be read: save it with Deflate"
        )))
    }

    pub fn takes_predictor(self) -> bool {
        matches!(self, Self::Deflate | Self::Lzw | Self::Zstd | Self::Lzma)
    }
}

/// Decompressors, each made when first needed and then reused.
#[derive(Default)]
pub(super) struct Decoder {
    deflate: Option<libdeflater::Decompressor>,
    zstd: Option<zstd::bulk::Decompressor<'static>>,
}

impl Decoder {
    /// Decodes a block into `block`, of which the first `rows` rows must be filled.
    pub fn decode(
        &mut self,
        image: &Image,
        stored: &mut [u8],
        rows: usize,
        block: &mut [u8],
    ) -> Result<()> {
        reorder_bits(image, stored);
        let needed = rows * image.block_row_bytes();
        let len = self
            .decompress(image, stored, rows, block)
            .map_err(|cause| damaged(format!("a block can't be decompressed ({cause})")))?;
        if len < needed {
            return Err(damaged(format!(
                "a block holds {len} bytes, and the stated size needs {needed}"
            )));
        }
        restore_samples(image, &mut block[..needed])
    }

    /// Returns how many bytes came out.
    fn decompress(
        &mut self,
        image: &Image,
        stored: &[u8],
        rows: usize,
        block: &mut [u8],
    ) -> Result<usize, Box<dyn std::error::Error>> {
        const TOO_LONG: &str = "it holds more than the stated size";
        Ok(match image.codec {
            Codec::Deflate => {
                match self.deflate.get_or_insert_default().zlib_decompress(stored, block) {
                    Ok(len) => len,
                    Err(libdeflater::DecompressionError::InsufficientSpace) => {
                        return Err(TOO_LONG.into());
                    }
                    Err(libdeflater::DecompressionError::BadData) => {
                        return Err("invalid Deflate data".into());
                    }
                }
            }
            Codec::Zstd => self.zstd.get_or_insert_default().decompress_to_buffer(stored, block)?,
            Codec::Lzw => match lzw::decode(stored, block).ok_or("invalid LZW data")? {
                // The end code, and perhaps a clear code before it, may be left.
                (len, ..=5) => len,
                _ => return Err(TOO_LONG.into()),
            },
            Codec::Lzma => {
                let mut reader =
                    lzma_rust2::XzReader::new_mem_limit(stored, false, LZMA_MEMORY_KIB);
                let len =
                    std::io::copy(&mut reader.by_ref().take(block.len() as u64), &mut &mut *block)?;
                if reader.read(&mut [0])? > 0 {
                    return Err(TOO_LONG.into());
                }
                len as usize
            }
            Codec::PackBits => {
                unpack_runs(stored, block).ok_or("its runs do not fit the stated size")?
            }
            Codec::Fax3 | Codec::Fax4 => decode_fax(image, stored, rows, block)?,
            Codec::Jpeg => decode_jpeg(image, stored, block)?,
            Codec::None | Codec::Lerc => {
                let len = stored.len().min(block.len());
                block[..len].copy_from_slice(&stored[..len]);
                len
            }
        })
    }
}

/// PackBits: a count, then so many bytes or one byte to repeat.
fn unpack_runs(mut stored: &[u8], block: &mut [u8]) -> Option<usize> {
    let mut len = 0;
    while let [count, rest @ ..] = stored
        && !rest.is_empty()
    {
        let size = usize::from(count.cast_signed().unsigned_abs()) + 1;
        match count.cast_signed() {
            -128 => stored = rest,
            ..0 => {
                block.get_mut(len..len + size)?.fill(rest[0]);
                (stored, len) = (&rest[1..], len + size);
            }
            0.. => {
                block.get_mut(len..len + size)?.copy_from_slice(rest.get(..size)?);
                (stored, len) = (&rest[size..], len + size);
            }
        }
    }
    Some(len)
}

/// The directory holds the tables that all blocks share, and says what the channels are.
fn decode_jpeg(
    image: &Image,
    stored: &[u8],
    block: &mut [u8],
) -> Result<usize, Box<dyn std::error::Error>> {
    use jpeg_decoder::ColorTransform;
    const START: &[u8] = b"\xff\xd8";
    const END: &[u8] = b"\xff\xd9";
    let tables =
        image.ifd().tag(tags::JPEG_TABLES).and_then(|tag| tag.value.as_bytes()?.strip_suffix(END));
    let scan = stored.strip_prefix(START).ok_or("it is not JPEG")?;
    let mut decoder = jpeg_decoder::Decoder::new(tables.unwrap_or(START).chain(scan));
    match image.samples_per_block_pixel {
        1 => {}
        3 if image.ifd().photometric_interpretation() == Some(tags::YCBCR) => {
            decoder.set_color_transform(ColorTransform::YCbCr);
        }
        3 => decoder.set_color_transform(ColorTransform::RGB),
        _ => return Err("JPEG is read with one band or three".into()),
    }
    decoder.read_info()?;
    let fits = decoder.info().is_some_and(|info| {
        (usize::from(info.width), info.pixel_format.pixel_bytes())
            == (image.block_cols, image.samples_per_block_pixel)
            && usize::from(info.height) <= image.block_rows
    });
    let bytes =
        if fits { decoder.decode()? } else { return Err("it is not of the stated size".into()) };
    block.get_mut(..bytes.len()).ok_or("it is not of the stated size")?.copy_from_slice(&bytes);
    Ok(bytes.len())
}

/// Black is 1, as libtiff decodes it, whatever the photometric interpretation.
fn decode_fax(
    image: &Image,
    stored: &[u8],
    rows: usize,
    block: &mut [u8],
) -> Result<usize, &'static str> {
    use fax::decoder::{DecodeStatus, Group3Decoder, Group4Decoder};
    const INVALID: &str = "invalid fax data";
    let width = image.block_cols as u32;
    let paint = |changes: &[u32], row: &mut [u8]| {
        row.fill(0);
        for run in changes.chunks(2) {
            let (start, end) =
                (run[0] as usize, run.get(1).map_or(width, |&end| end.min(width)) as usize);
            if start < end {
                let (first, last) = (start / 8, (end - 1) / 8);
                let (before, after) = (row[first], 0xff << (7 - (end - 1) % 8));
                row[first..=last].fill(0xff);
                row[first] = 0xff >> (start % 8);
                row[last] &= after;
                row[first] |= before;
            }
        }
    };
    let lines = block.chunks_exact_mut(image.block_row_bytes()).take(rows);
    let bytes = stored.iter().copied();
    let ok = Ok::<u8, std::convert::Infallible>;
    if image.codec == Codec::Fax4 {
        let mut decoder = Group4Decoder::new(bytes.map(ok), width).map_err(|_| INVALID)?;
        for row in lines {
            if decoder.advance().map_err(|_| INVALID)? == DecodeStatus::End {
                return Err(INVALID);
            }
            paint(decoder.transition(), row);
        }
    } else {
        // The decoder wants an end-of-line code after the last line, where TIFF has none.
        let mut decoder =
            Group3Decoder::new(bytes.chain([0, 1, 0, 1, 0, 1]).map(ok)).map_err(|_| INVALID)?;
        for row in lines {
            decoder.advance().map_err(|_| INVALID)?;
            if decoder.transitions().last() != Some(&width) {
                return Err(INVALID);
            }
            paint(decoder.transitions(), row);
        }
    }
    Ok(rows * image.block_row_bytes())
}

/// Puts the highest bit of each stored byte first.
pub(super) fn reorder_bits(image: &Image, stored: &mut [u8]) {
    if image.ifd().fill_order() == 2 {
        stored.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
    }
}
