//! What is inside a block: keys in order, or a label for each position.

use std::cell::RefCell;

use zstd::bulk::{Compressor, Decompressor};

/// Higher levels take several times as long, and save a tenth.
const LEVEL: i32 = 1;

thread_local! {
    /// Making these takes longer than using them on a block.
    static ZSTD: RefCell<(Compressor<'static>, Decompressor<'static>)> =
        RefCell::new((Compressor::new(LEVEL).expect("zstd has this level"), Decompressor::default()));
}

fn compress(bytes: &[u8]) -> Vec<u8> {
    ZSTD.with_borrow_mut(|(zstd, _)| zstd.compress(bytes)).expect("the room that zstd asks for is enough")
}

/// Leaves room for eight bytes more.
fn decompress(bytes: &[u8], most: usize) -> Option<Vec<u8>> {
    ZSTD.with_borrow_mut(|(_, zstd)| {
        let len = usize::try_from(zstd::zstd_safe::get_frame_content_size(bytes).ok()??).ok()?;
        let mut plain = Vec::with_capacity(len.min(most) + 8);
        zstd.decompress_to_buffer(bytes, &mut plain).ok().map(|_| plain)
    })
}

/// Each word is taken as the bits in which it differs from the same word of the key before. First comes the number of
/// bytes in each of those, and then the bytes. Keys in order differ in few bits, and in patterns that repeat.
pub(in crate::tables) fn encode_keys(keys: &[u64], words: usize, is_compressed: bool) -> Vec<u8> {
    let mut block = vec![0; 9 * keys.len() + 8];
    let (lens, bytes) = block.split_at_mut(keys.len());
    let mut at = 0;
    for (i, (len, &word)) in lens.iter_mut().zip(keys).enumerate() {
        let change = word ^ keys.get(i.wrapping_sub(words)).unwrap_or(&0);
        *len = 8 - (change.leading_zeros() / 8) as u8;
        bytes[at..at + 8].copy_from_slice(&change.to_le_bytes());
        at += usize::from(*len);
    }
    block.truncate(keys.len() + at);
    if is_compressed { compress(&block) } else { block }
}

/// `None` unless the block holds exactly so many keys.
pub(in crate::tables) fn decode_keys(
    block: Vec<u8>,
    count: usize,
    words: usize,
    is_compressed: bool,
) -> Option<Vec<u64>> {
    let mut block = if is_compressed { decompress(&block, 9 * count * words)? } else { block };
    block.extend([0; 8]);
    let (lens, bytes) = block.split_at_checked(count * words)?;
    let (longest, total) = lens.iter().fold((0, 0), |(most, sum), &len| (len.max(most), sum + usize::from(len)));
    if longest > 8 || total + 8 != bytes.len() {
        return None;
    }
    let mut at = 0;
    let mut change = |len: u8| {
        let word = u64::from_le_bytes(*bytes[at..].first_chunk().expect("the lengths were added up"));
        at += usize::from(len);
        word & LOW_BYTES[usize::from(len % 16)]
    };
    if words == 1 {
        let mut key = 0;
        let mut next = |&len: &u8| {
            key ^= change(len);
            key
        };
        return Some(lens.iter().map(&mut next).collect());
    }
    let mut keys: Vec<u64> = lens.iter().map(|&len| change(len)).collect();
    (words..keys.len()).for_each(|i| keys[i] ^= keys[i - words]);
    Some(keys)
}

const LOW_BYTES: [u64; 16] = {
    let mut masks = [u64::MAX; 16];
    let mut len = 0;
    while len < 8 {
        masks[len] = (1 << (8 * len)) - 1;
        len += 1;
    }
    masks
};

/// The lowest byte of every label, then the next, for as many bytes as the largest has.
pub(in crate::tables) fn encode_labels(labels: &[u32]) -> Vec<u8> {
    let width = (labels.iter().fold(1, |bits, label| bits | label).ilog2() / 8 + 1) as usize;
    let mut planes = Vec::with_capacity(width * labels.len());
    (0..width).for_each(|plane| planes.extend(labels.iter().map(|label| (label >> (8 * plane)) as u8)));
    compress(&planes)
}

/// The labels of one block.
#[derive(Default)]
pub(in crate::tables) struct Labels {
    planes: Vec<u8>,
    count: usize,
}

impl Labels {
    /// `None` unless the block holds exactly so many.
    pub fn decode(block: &[u8], count: usize) -> Option<Self> {
        let planes = decompress(block, 4 * count)?;
        (1..=4).any(|width| width * count == planes.len()).then_some(Self { planes, count })
    }

    #[inline(always)]
    pub fn get(&self, offset: usize) -> u32 {
        if self.planes.len() == self.count {
            return self.planes[offset].into();
        }
        self.planes[offset..].iter().step_by(self.count).rev().fold(0, |label, &byte| label << 8 | u32::from(byte))
    }

    /// The lowest byte of every label, then the next.
    pub fn planes(&self) -> impl Iterator<Item = &[u8]> {
        self.planes.chunks(self.count.max(1))
    }

    pub fn bytes(&self) -> usize {
        self.planes.len()
    }
}
