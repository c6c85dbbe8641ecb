//! Inserts instructions into a method, and moves all that points into its code to match.

use std::io::Cursor;

use ristretto_classfile::attributes::{Attribute, Instruction, StackFrame, VerificationType};
use ristretto_classfile::{Error, Result};

/// The frame types whose offset is a field of its own, and so can grow.
const SAME_FRAME_EXTENDED: u8 = 251;
const ONE_ITEM_FRAME_EXTENDED: u8 = 247;

/// Instructions that do not jump, need two slots of the stack at most, and leave the stack as they found it.
pub type Insertion = Vec<Instruction>;

/// Puts `prologue` at the start of a `Code` attribute, and what `around` gives before and after each instruction.
pub fn splice(
    attribute: &mut Attribute,
    mut prologue: Insertion,
    mut around: impl FnMut(&Instruction) -> Result<[Insertion; 2]>,
) -> Result<()> {
    let Attribute::Code { max_stack, code, exception_table, attributes, .. } = attribute else { return Ok(()) };
    // The library misplaces the second frame of a method whose first frame is at offset 0.
    let starts_with_frame = |attribute: &Attribute| matches!(attribute, Attribute::StackMapTable { frames, .. } if frames.first().is_some_and(|first| first.offset_delta() == 0));
    prologue.extend(attributes.iter().any(starts_with_frame).then_some(Instruction::Nop));
    // It also reads a handler that covers the last instruction as one that ends just before it.
    if let Some(last) = code.len().checked_sub(1).filter(|&last| code[last] == Instruction::Athrow)
        && exception_table.iter().any(|handler| usize::from(handler.range_pc.end) == last)
    {
        return Err(Error::InvalidInstructionOffset(last as u32));
    }

    let (mut moved, mut new) = (Relocation { old_bytes: byte_offsets(code)?, ..Relocation::default() }, prologue);
    for instruction in code.drain(..) {
        let [before, after] = around(&instruction)?;
        moved.entries.push(u16::try_from(new.len())?);
        new.extend(before);
        moved.places.push(u16::try_from(new.len())?);
        new.extend([instruction].into_iter().chain(after));
    }
    moved.entries.push(u16::try_from(new.len())?);
    moved.new_bytes = byte_offsets(&new)?;

    for (old, &place) in moved.places.iter().enumerate() {
        moved.retarget(&mut new[usize::from(place)], old as i32, place.into())?;
    }
    for handler in exception_table {
        handler.range_pc = moved.entry(handler.range_pc.start)?..moved.entry(handler.range_pc.end)?;
        handler.handler_pc = moved.entry(handler.handler_pc)?;
    }
    attributes.retain(|attribute| {
        use Attribute::*;
        matches!(attribute, StackMapTable { .. } | LineNumberTable { .. } | LocalVariableTable { .. })
    });
    attributes.iter_mut().try_for_each(|attribute| moved.update(attribute))?;
    (*code, *max_stack) = (new, max_stack.saturating_add(2));
    Ok(())
}

/// Where each old instruction has gone. The library counts in instructions, but for a few things that it leaves in bytes.
#[derive(Default)]
struct Relocation {
    /// The index of what was inserted before each old instruction, which is where a jump to it must now land.
    entries: Vec<u16>,
    /// The index of each old instruction itself.
    places: Vec<u16>,
    old_bytes: Vec<u16>,
    new_bytes: Vec<u16>,
}

impl Relocation {
    fn entry(&self, old: u16) -> Result<u16> {
        self.entries.get(usize::from(old)).copied().ok_or(Error::InvalidInstructionOffset(old.into()))
    }

    /// Moves an offset in bytes, by the table of `entries` or of `places`.
    fn in_bytes(&self, offset: u16, table: &[u16]) -> Result<u16> {
        let index = self.old_bytes.binary_search(&offset).ok().and_then(|old| table.get(old));
        index.map(|&new| self.new_bytes[usize::from(new)]).ok_or(Error::InvalidInstructionOffset(offset.into()))
    }

    /// Mends the targets of an instruction that has moved from index `old` to `new`.
    fn retarget(&self, instruction: &mut Instruction, old: i32, new: i32) -> Result<()> {
        use Instruction::*;
        let shift = |target: &mut i32, from: i32, to: i32| {
            *target = i32::from(self.entry(u16::try_from(from + *target)?)?) - to;
            Ok(())
        };
        match instruction {
            Ifeq(to) | Ifne(to) | Iflt(to) | Ifge(to) | Ifgt(to) | Ifle(to) | If_icmpeq(to) | If_icmpne(to)
            | If_icmplt(to) | If_icmpge(to) | If_icmpgt(to) | If_icmple(to) | If_acmpeq(to) | If_acmpne(to)
            | Ifnull(to) | Ifnonnull(to) | Goto(to) | Jsr(to) => self.entry(*to).map(|entry| *to = entry),
            Goto_w(to) | Jsr_w(to) => shift(to, 0, 0),
            // A switch's targets are relative to the switch.
            Tableswitch(switch) => {
                switch.offsets.iter_mut().chain([&mut switch.default]).try_for_each(|to| shift(to, old, new))
            }
            Lookupswitch(switch) => {
                switch.pairs.values_mut().chain([&mut switch.default]).try_for_each(|to| shift(to, old, new))
            }
            _ => Ok(()),
        }
    }

    fn update(&self, attribute: &mut Attribute) -> Result<()> {
        match attribute {
            Attribute::LineNumberTable { line_numbers, .. } => {
                for line in line_numbers {
                    // The prologue belongs to the method's first line.
                    line.start_pc = if line.start_pc == 0 { 0 } else { self.entry(line.start_pc)? };
                }
            }
            // The JVM takes the names in a `NullPointerException`'s message from this.
            Attribute::LocalVariableTable { variables, .. } => {
                for variable in variables {
                    let end = self.in_bytes(variable.start_pc.saturating_add(variable.length), &self.entries)?;
                    variable.start_pc = self.in_bytes(variable.start_pc, &self.entries)?;
                    variable.length = end - variable.start_pc;
                }
            }
            Attribute::StackMapTable { frames, .. } => {
                let (mut old_start, mut new_start) = (0_u16, 0);
                for frame in frames {
                    let old = old_start.saturating_add(frame.offset_delta());
                    let new = self.entry(old)?;
                    self.move_frame(frame, new - new_start)?;
                    (old_start, new_start) = (old + 1, new + 1);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn move_frame(&self, frame: &mut StackFrame, delta: u16) -> Result<()> {
        use StackFrame::*;
        let move_types = |types: &mut Vec<VerificationType>| {
            types.iter_mut().try_for_each(|kind| match kind {
                // An object that is not yet constructed is known by the offset of its `new`.
                VerificationType::Uninitialized { offset } => {
                    self.in_bytes(*offset, &self.places).map(|place| *offset = place)
                }
                _ => Ok(()),
            })
        };
        match frame {
            SameFrame { .. } | SameFrameExtended { .. } => {
                *frame = SameFrameExtended { frame_type: SAME_FRAME_EXTENDED, offset_delta: delta };
            }
            SameLocals1StackItemFrame { stack, .. } | SameLocals1StackItemFrameExtended { stack, .. } => {
                move_types(stack)?;
                let (frame_type, stack) = (ONE_ITEM_FRAME_EXTENDED, std::mem::take(stack));
                *frame = SameLocals1StackItemFrameExtended { frame_type, offset_delta: delta, stack };
            }
            ChopFrame { offset_delta, .. } => *offset_delta = delta,
            AppendFrame { offset_delta, locals, .. } => {
                move_types(locals)?;
                *offset_delta = delta;
            }
            FullFrame { offset_delta, locals, stack, .. } => {
                move_types(locals).and_then(|()| move_types(stack))?;
                *offset_delta = delta;
            }
        }
        Ok(())
    }
}

/// The offset in bytes of each instruction, and then of the code's end.
fn byte_offsets(code: &[Instruction]) -> Result<Vec<u16>> {
    let (mut bytes, mut offsets) = (Cursor::new(Vec::new()), vec![0]);
    for instruction in code {
        instruction.to_bytes(&mut bytes)?;
        offsets.push(u16::try_from(bytes.position())?);
    }
    Ok(offsets)
}
