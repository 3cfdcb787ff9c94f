//! The `brikscope` program again, since Cargo hands a test only the programs of its own package.

fn main() -> std::process::ExitCode {
    brikscope::main()
}
