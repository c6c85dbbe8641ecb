//! The changes that make one class resettable.
//!
//! - Its static initialiser becomes the method `$initialise`, which the host can run again. Wherever the JVM would check
//!   that a class is initialised, the code now calls `Statics.touch`, so initialisers run just when they would have.
//! - A new method `$reset` gives its static fields the values that they had before any code ran. None stays final.
//! - Its objects' hash codes count up through each battle, since the JVM's own would depend on earlier battles. So do
//!   those of its enums' constants, and of the arrays and events that it uses as keys.

use ristretto_classfile::attributes::{Attribute, Instruction};
use ristretto_classfile::{
    ClassFile, Constant, ConstantPool, Field, FieldAccessFlags, FieldType, Method, MethodAccessFlags, Result,
};

use super::class::{
    CONSTRUCTOR, MemberReference, OBJECT, RobotClassFile, STATIC_INITIALISER, initial_value, is_static_state,
};
use super::splice::{Insertion, splice};
use super::{RobotClasses, serial};

const HOST: &str = "wavetank/Statics";
const INITIALISE: &str = "$initialise";
const FOR_THE_HOST: MethodAccessFlags = MethodAccessFlags::PRIVATE.union(MethodAccessFlags::STATIC);
const ENUM: &str = "java/lang/Enum";
const RECORD: &str = "java/lang/Record";
const SERIAL_VERSION: &str = "serialVersionUID";
/// The provided superclasses that leave `hashCode` to the JVM, by the ends of their names.
const HASHED_BY_IDENTITY: [&str; 3] = [OBJECT, "Robot", "robocode/Condition"];

pub fn resettable(original: &RobotClassFile, classes: &RobotClasses) -> Result<Vec<u8>> {
    let mut class = ClassRewriter { file: original.file.clone(), original, classes };
    class.guard_code()?;
    if !original.is_interface() {
        class.add_reset()?;
        class.make_initialiser_repeatable()?;
        class.keep_serial_version()?;
        class.add_hash_code()?;
    }
    let mut bytes = Vec::new();
    class.file.to_bytes(&mut bytes).map(|()| bytes)
}

struct ClassRewriter<'a> {
    file: ClassFile<'static>,
    original: &'a RobotClassFile,
    classes: &'a RobotClasses,
}

impl ClassRewriter<'_> {
    fn guard_code(&mut self) -> Result<()> {
        let Self { file: ClassFile { constant_pool: pool, methods, .. }, original, classes } = self;
        let touch = host_call(pool, "touch", "(I)V")?;
        let number = host_call(pool, "number", "(Ljava/lang/Object;)V")?;
        let key = host_call(pool, "key", "(Ljava/lang/Object;)V")?;
        let guard = |class: Option<&RobotClassFile>| -> Insertion {
            class.map_or(Vec::new(), |class| vec![Instruction::Sipush(class.number), touch.clone()])
        };
        // A class with no initialiser only needs its superclass's to have run.
        let initialised_for = |name: &str| classes.lineage(name).find(|class| class.has_initialiser());
        // This class and its superclasses are initialised before any of its code runs.
        let own: Vec<_> = classes.lineage(&original.name()).map(|class| class.number).collect();
        let other = |name: &str| guard(initialised_for(name).filter(|class| !own.contains(&class.number)));

        for method in methods {
            let (name, flags) = (original.text(method.name_index), method.access_flags);
            // Guarding a static method and not its callers covers method references too. A nested class can call a private one.
            let is_entrance = name == CONSTRUCTOR || flags.contains(MethodAccessFlags::STATIC);
            let prologue = guard(initialised_for(&original.name()).filter(|_| is_entrance));
            let around = |instruction: &Instruction| {
                Ok(match *instruction {
                    Instruction::New(class) => [other(&original.class_at(class)), Vec::new()],
                    Instruction::Getstatic(field) | Instruction::Putstatic(field) => {
                        let field = original.member_at(field);
                        let owner = classes.lineage(&field.owner).find(|class| class.declares(&field));
                        [owner.map_or(Vec::new(), |owner| other(&owner.name())), Vec::new()]
                    }
                    // An enum's `hashCode` is final.
                    Instruction::Invokespecial(call)
                        if name == CONSTRUCTOR && original.member_at(call).owner == ENUM =>
                    {
                        let is_super = original.member_at(call).name == CONSTRUCTOR;
                        [Vec::new(), if is_super { vec![Instruction::Aload_0, number.clone()] } else { vec![] }]
                    }
                    Instruction::Invokevirtual(call) | Instruction::Invokeinterface(call, _) => {
                        let copy = copy_of_key(&original.member_at(call), classes);
                        [copy.map_or(Vec::new(), |copy| [copy, std::slice::from_ref(&key)].concat()), Vec::new()]
                    }
                    _ => Default::default(),
                })
            };
            method.attributes.iter_mut().try_for_each(|attribute| splice(attribute, prologue.clone(), around))?;
        }
        Ok(())
    }

    fn add_reset(&mut self) -> Result<()> {
        let ClassFile { constant_pool: pool, fields, this_class, .. } = &mut self.file;
        let mut code = Vec::new();
        for field in fields.iter_mut().filter(|field| is_static_state(field)) {
            // `transient` means nothing for a static field, so it can tell the host which fields were final.
            field.access_flags.set(FieldAccessFlags::TRANSIENT, field.access_flags.contains(FieldAccessFlags::FINAL));
            field.access_flags.remove(FieldAccessFlags::FINAL);
            let load = match (initial_value(field), field.field_type.code()) {
                (Some(value), 'J' | 'D') => Instruction::Ldc2_w(value),
                (Some(value), _) => Instruction::Ldc_w(value),
                (None, 'J') => Instruction::Lconst_0,
                (None, 'D') => Instruction::Dconst_0,
                (None, 'F') => Instruction::Fconst_0,
                (None, 'L' | '[') => Instruction::Aconst_null,
                (None, _) => Instruction::Iconst_0,
            };
            code.extend([load, Instruction::Putstatic(field_reference(pool, *this_class, field)?)]);
        }
        code.push(Instruction::Return);
        self.add_method(FOR_THE_HOST, "$reset", "()V", code)
    }

    /// The new static initialiser calls the host, so that a first use by serialization or by the host is noticed too.
    fn make_initialiser_repeatable(&mut self) -> Result<()> {
        let is_initialiser = |method: &Method| self.original.text(method.name_index) == STATIC_INITIALISER;
        let Some(initialiser) = self.file.methods.iter_mut().find(|method| is_initialiser(method)) else {
            return self.add_method(FOR_THE_HOST, INITIALISE, "()V", vec![Instruction::Return]);
        };
        (initialiser.name_index, initialiser.access_flags) =
            (self.file.constant_pool.add_utf8(INITIALISE)?, FOR_THE_HOST);
        let touch = host_call(&mut self.file.constant_pool, "touch", "(I)V")?;
        let code = vec![Instruction::Sipush(self.original.number), touch, Instruction::Return];
        self.add_method(MethodAccessFlags::STATIC, STATIC_INITIALISER, "()V", code)
    }

    fn keep_serial_version(&mut self) -> Result<()> {
        if self.original.field(SERIAL_VERSION).is_some() || self.original.superclass() == RECORD {
            return Ok(());
        }
        let pool = &mut self.file.constant_pool;
        let value = Attribute::ConstantValue {
            name_index: pool.add_utf8("ConstantValue")?,
            constant_value_index: pool.add_long(serial::default_version(self.original))?,
        };
        self.add_field(FieldAccessFlags::STATIC | FieldAccessFlags::FINAL, SERIAL_VERSION, "J", vec![value]).map(drop)
    }

    fn add_hash_code(&mut self) -> Result<()> {
        let parent = self.original.superclass();
        let is_root =
            !self.classes.0.contains_key(&parent) && HASHED_BY_IDENTITY.iter().any(|end| parent.ends_with(end));
        if !is_root || self.original.has_method("hashCode", "()I") {
            return Ok(());
        }
        let field = self.add_field(FieldAccessFlags::TRANSIENT, "$hash", "I", Vec::new())?;
        let or_next = host_call(&mut self.file.constant_pool, "hashOrNext", "(I)I")?;
        use Instruction::*;
        let code = vec![Aload_0, Aload_0, Getfield(field), or_next, Dup_x1, Putfield(field), Ireturn];
        self.add_method(MethodAccessFlags::PUBLIC, "hashCode", "()I", code)
    }

    /// Adds a private field, and returns the index of a reference to it.
    fn add_field(
        &mut self,
        flags: FieldAccessFlags,
        name: &str,
        kind: &str,
        attributes: Vec<Attribute>,
    ) -> Result<u16> {
        let pool = &mut self.file.constant_pool;
        let field = Field {
            access_flags: flags | FieldAccessFlags::PRIVATE | FieldAccessFlags::SYNTHETIC,
            name_index: pool.add_utf8(name)?,
            descriptor_index: pool.add_utf8(kind)?,
            field_type: FieldType::parse(kind)?,
            attributes,
        };
        let reference = field_reference(pool, self.file.this_class, &field);
        self.file.fields.push(field);
        reference
    }

    /// Adds a method whose code does not jump.
    fn add_method(&mut self, flags: MethodAccessFlags, name: &str, kind: &str, code: Vec<Instruction>) -> Result<()> {
        let pool = &mut self.file.constant_pool;
        let (name_index, exception_table, attributes) = (pool.add_utf8("Code")?, Vec::new(), Vec::new());
        self.file.methods.push(Method {
            access_flags: flags | MethodAccessFlags::SYNTHETIC,
            name_index: pool.add_utf8(name)?,
            descriptor_index: pool.add_utf8(kind)?,
            attributes: vec![Attribute::Code {
                name_index,
                max_stack: 3,
                max_locals: 1,
                code,
                exception_table,
                attributes,
            }],
        });
        Ok(())
    }
}

/// If a call hands a key to one of the JDK's maps or sets, the instructions that copy that key to the top of the stack.
fn copy_of_key(call: &MemberReference, classes: &RobotClasses) -> Option<&'static [Instruction]> {
    use Instruction::*;
    let provided = classes.lineage(&call.owner).last().map_or(call.owner.clone(), RobotClassFile::superclass);
    let is_table = ["Map", "Set", "Hashtable", "Dictionary"].iter().any(|end| provided.ends_with(end));
    let others = call.descriptor.strip_prefix("(Ljava/lang/Object;")?.split_once(')')?.0;
    if !is_table || !provided.starts_with("java/util/") || !others.split_terminator(';').all(|it| it.starts_with('L')) {
        return None;
    }
    const COPIES: [&[Instruction]; 3] = [&[Dup], &[Dup2, Pop], &[Dup2_x1, Pop2, Dup_x2]];
    COPIES.get(others.matches(';').count()).copied()
}

fn host_call(pool: &mut ConstantPool, name: &str, descriptor: &str) -> Result<Instruction> {
    let host = pool.add_class(HOST)?;
    pool.add_method_ref(host, name, descriptor).map(Instruction::Invokestatic)
}

fn field_reference(pool: &mut ConstantPool, class_index: u16, field: &Field) -> Result<u16> {
    let Field { name_index, descriptor_index, .. } = *field;
    let name_and_type_index = pool.add(Constant::NameAndType { name_index, descriptor_index })?;
    pool.add(Constant::FieldRef { class_index, name_and_type_index })
}
