//! One of a robot's class files, with its constant pool's indices resolved to names.

use ristretto_classfile::attributes::{Attribute, Instruction};
use ristretto_classfile::{ClassAccessFlags, ClassFile, Constant, Field, FieldAccessFlags, Method, Result};

pub const STATIC_INITIALISER: &str = "<clinit>";
pub const CONSTRUCTOR: &str = "<init>";
pub const OBJECT: &str = "java/lang/Object";

/// A class as the robot's author compiled it. Names have slashes, as in `sample/Walls`.
pub struct RobotClassFile {
    pub file: ClassFile<'static>,
    /// What the rewritten code calls this class when it asks the host to initialise it.
    pub number: i16,
}

/// A field or a method as code refers to it. `owner` may only have inherited it.
#[derive(Default)]
pub struct MemberReference {
    pub owner: String,
    pub name: String,
    pub descriptor: String,
}

impl RobotClassFile {
    pub fn parse(bytes: &[u8], number: i16) -> Result<Self> {
        Ok(Self { file: ClassFile::from_bytes(bytes)?, number })
    }

    /// The text at an index of the constant pool. A JVM refuses a class in which there is none, so it can be empty.
    pub fn text(&self, index: u16) -> String {
        self.file.constant_pool.try_get_utf8(index).map(|text| text.to_rust_string()).unwrap_or_default()
    }

    pub fn class_at(&self, index: u16) -> String {
        self.file.constant_pool.try_get_class(index).map(|name| name.to_rust_string()).unwrap_or_default()
    }

    pub fn member_at(&self, index: u16) -> MemberReference {
        self.file.constant_pool.get(index).and_then(|constant| self.member(constant)).unwrap_or_default()
    }

    pub fn name(&self) -> String {
        self.class_at(self.file.this_class)
    }

    pub fn superclass(&self) -> String {
        self.class_at(self.file.super_class)
    }

    pub fn is_interface(&self) -> bool {
        self.file.access_flags.contains(ClassAccessFlags::INTERFACE)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.file.fields.iter().find(|field| self.text(field.name_index) == name)
    }

    /// Whether the class itself declares a field. An obfuscated class can have several of one name.
    pub fn declares(&self, wanted: &MemberReference) -> bool {
        let is_it = |field: &Field| {
            self.text(field.name_index) == wanted.name && self.text(field.descriptor_index) == wanted.descriptor
        };
        self.file.fields.iter().any(is_it)
    }

    pub fn has_method(&self, name: &str, descriptor: &str) -> bool {
        let is_it =
            |method: &Method| self.text(method.name_index) == name && self.text(method.descriptor_index) == descriptor;
        self.file.methods.iter().any(is_it)
    }

    pub fn has_initialiser(&self) -> bool {
        self.has_method(STATIC_INITIALISER, "()V")
    }

    /// Every class that the code names, and the classes of the items of the arrays that it names.
    pub fn mentioned_classes(&self) -> impl Iterator<Item = String> {
        self.file.constant_pool.iter().filter_map(|constant| {
            let Constant::Class(name) = *constant else { return None };
            let name = self.text(name);
            let item = name.trim_start_matches('[').strip_prefix('L').and_then(|item| item.strip_suffix(';'));
            Some(item.unwrap_or(&name).to_owned())
        })
    }

    pub fn mentioned_members(&self) -> impl Iterator<Item = MemberReference> {
        self.file.constant_pool.iter().filter_map(|constant| self.member(constant))
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        let attributes = self.file.methods.iter().flat_map(|method| &method.attributes);
        attributes.flat_map(|attribute| if let Attribute::Code { code, .. } = attribute { &code[..] } else { &[] })
    }

    fn member(&self, constant: &Constant) -> Option<MemberReference> {
        let (Constant::FieldRef { class_index, name_and_type_index }
        | Constant::MethodRef { class_index, name_and_type_index }
        | Constant::InterfaceMethodRef { class_index, name_and_type_index }) = *constant
        else {
            return None;
        };
        let (&name, &descriptor) = self.file.constant_pool.try_get_name_and_type(name_and_type_index).ok()?;
        let (name, descriptor) = (self.text(name), self.text(descriptor));
        Some(MemberReference { owner: self.class_at(class_index), name, descriptor })
    }
}

/// The index in the constant pool of the value that a static field has before any code runs, if that is not zero.
pub fn initial_value(field: &Field) -> Option<u16> {
    field.attributes.iter().find_map(|attribute| match *attribute {
        Attribute::ConstantValue { constant_value_index, .. } => Some(constant_value_index),
        _ => None,
    })
}

/// Whether a field is static, and code can give it a value.
pub fn is_static_state(field: &Field) -> bool {
    let is_constant = field.access_flags.contains(FieldAccessFlags::FINAL) && initial_value(field).is_some();
    field.access_flags.contains(FieldAccessFlags::STATIC) && !is_constant
}
