fn main() -> std::process::ExitCode {
    deploy::app().main()
}
