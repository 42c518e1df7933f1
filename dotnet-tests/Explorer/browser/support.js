// Starts the demo and a browser. xtask names the programs in the environment.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';

const PATIENCE_MS = 30_000;

export const startBrowser = () => chromium.launch({
    executablePath: process.env.FERRECS_CHROMIUM,
    args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
});

/** Runs the demo on a free loopback port. */
export async function startDemo(...options) {
    const command = [process.env.FERRECS_DEMO, '--explorer', '--particles', '2000', '--port', '0', ...options];
    const child = spawn(process.env.FERRECS_DOTNET, command, { stdio: ['ignore', 'pipe', 'inherit'] });
    const exited = once(child, 'exit');
    process.once('exit', () => child.kill());
    for await (const line of createInterface(child.stdout)) {
        const address = line.match(/http:\S+/)[0];
        const call = (path, request) => fetch(address + path, { headers: { 'Content-Type': 'application/json' }, ...request });
        const get = async path => (await call(path)).json();
        const entity = async name => get(`entities/${(await get(`entities?name=${encodeURIComponent(name)}`))[0].index}`);
        const valueIn = (entries, name) => entries.find(entry => entry.name.endsWith(`.${name}`))?.value;
        return {
            address, call, get, entity,
            component: async (owner, name) => valueIn((await entity(owner)).components, name),
            resource: async name => valueIn(await get('resources'), name),
            stop: () => (child.kill(), exited),
        };
    }
    throw new Error('The demo ended without printing its address.');
}

/** Opens the page for one test, which fails if the page throws, breaks its policy or asks another origin for anything. */
export async function open(test, browser, demo) {
    const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, colorScheme: 'light' });
    const [page, faults] = [await context.newPage(), []];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', error => faults.push(error.stack));
    page.on('console', message => /Content.Security.Policy|Trusted/i.test(message.text()) && faults.push(message.text()));
    context.on('request', request => request.url().startsWith(demo.address) || faults.push(`The page asked for ${request.url()}`));
    test.after(async () => {
        await context.close();
        assert.deepEqual(faults, []);
    });
    await page.goto(demo.address);
    return page;
}

/** Waits until `read()` gives the expected value. */
export async function becomes(read, expected) {
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(50)) {
        try {
            return assert.deepEqual(await read(), expected);
        } catch (error) {
            if (Date.now() > deadline) throw error;
        }
    }
}

/** Waits until the page has drawn `count` more of the world's frames. */
export async function updates(page, count) {
    for (let seen = 0; seen < count; seen++) {
        const frame = await page.textContent('#frame');
        await becomes(async () => await page.textContent('#frame') !== frame, true);
    }
}

export const labels = page => page.locator('#tree .label').allTextContents();

export async function inspect(page, name) {
    await page.fill('#name', name);
    await becomes(() => labels(page), [name]);
    await page.click('#tree .label');
    await becomes(() => page.locator('.sheet > header h3').allTextContents(), [name]);
}
