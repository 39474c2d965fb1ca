fn main() -> std::process::ExitCode {
    kubewright::run()
}
