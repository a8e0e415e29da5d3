// The menu with the id "theme", which chooses between light and dark.

function setUpTheme() {
    const menu = byId("theme", HTMLSelectElement);
    const apply = () => document.documentElement.setAttribute("data-theme", menu.value);
    menu.addEventListener("change", apply);
    try {
        menu.value = localStorage.getItem("amble-theme") || "";
        menu.addEventListener("change", () => localStorage.setItem("amble-theme", menu.value));
    } catch (refused) {
        // A browser may give a local file no storage. The choice then lasts until it is closed.
    }
    apply();
}
