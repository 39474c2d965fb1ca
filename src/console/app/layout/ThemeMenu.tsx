import { Menu } from "../components/Menu";

const KEY = "theme";
const THEMES = { System: "", Light: "light", Dark: "dark" };

function show(scheme: string) {
  document.documentElement.style.colorScheme = scheme;
  localStorage.setItem(KEY, scheme);
}

show(localStorage.getItem(KEY) ?? "");

export function ThemeMenu() {
  const choices = Object.entries(THEMES).map(([label, scheme]) => ({ label, select: () => show(scheme) }));
  return <Menu label="Theme" className="small" choices={choices} />;
}
